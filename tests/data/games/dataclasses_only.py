"""Its own boxes and its own test, in another language's words."""

from dataclasses import dataclass

import pygame


@dataclass
class Caja:
    izq: float
    arriba: float
    ancho: float
    alto: float

    def toca(self, otra):
        a = self.izq < otra.izq + otra.ancho and otra.izq < self.izq + self.ancho
        return a and self.arriba < otra.arriba + otra.alto and otra.arriba < self.arriba + self.alto


pygame.init()
pantalla, reloj = pygame.display.set_mode((480, 300)), pygame.time.Clock()
muros = [Caja(0, 270, 480, 30), Caja(0, 0, 20, 270), Caja(460, 0, 20, 270), Caja(200, 200, 80, 70)]
muros.append(Caja(320, 170, 90, 20))
gato, caida = Caja(60, 240, 22, 30), 0.0
while not pygame.event.get(pygame.QUIT):
    teclas = pygame.key.get_pressed()
    paso = 3.5 * (teclas[pygame.K_RIGHT] - teclas[pygame.K_LEFT])
    gato.izq += paso
    # Bug: for muro in filter(gato.toca, muros[:3]):
    for muro in filter(gato.toca, muros):
        gato.izq = muro.izq - gato.ancho if paso > 0 else muro.izq + muro.ancho
    caida = min(caida + 0.6, 11)
    gato.arriba += caida
    for muro in filter(gato.toca, muros):
        gato.arriba = muro.arriba - gato.alto if caida > 0 else muro.arriba + muro.alto
        caida = -11.5 * (caida > 0 and teclas[pygame.K_SPACE])
    for caja in (*muros, gato):
        pygame.draw.rect(pantalla, "white", (caja.izq, caja.arriba, caja.ancho, caja.alto))
    pygame.display.flip()
    reloj.tick(60)
