<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="meadow" tilewidth="32" tileheight="32" tilecount="10" columns="10">
 <image source="meadow-tiles.png" width="320" height="32"/>
 <tile id="2">
  <objectgroup>
   <object id="1" x="0" y="0"><polygon points="0,32 32,0 32,32"/></object>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup>
   <object id="1" x="0" y="0"><polygon points="0,32 32,16 32,32"/></object>
  </objectgroup>
 </tile>
 <tile id="4">
  <objectgroup>
   <object id="1" x="0" y="0"><polygon points="0,16 32,0 32,32 0,32"/></object>
  </objectgroup>
 </tile>
 <tile id="5">
  <properties><property name="one_way" type="bool" value="true"/></properties>
 </tile>
 <tile id="6">
  <properties><property name="hurts" type="bool" value="true"/></properties>
 </tile>
 <tile id="7">
  <properties><property name="water" type="bool" value="true"/></properties>
 </tile>
</tileset>
