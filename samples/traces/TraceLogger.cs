// Logs a game's collision code for Collision Visualizer. Copy this file into your game.
//
//   var trace = new TraceLogger("trace.jsonl", new { scenery = new { floor = floorBox } });
//   trace.NextTick();                                       // each frame
//   trace.Wish("hero", box, dx, dy);                        // before a body moves
//   trace.Log("walls", new { boxes = new { hero = box } }); // after each phase
//
// A box is (left, top, width, height) in pixels, with y down: an array, a tuple, or anything that
// has X, Y, Width and Height. In Unity, where y is up, make one with FromYUp.
// Named things are anonymous objects or dictionaries. No value and no disk error throws.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;

public sealed class TraceLogger : IDisposable
{
    // In characters. The reader takes a million in a line.
    const int LongestLine = 990000, LongestState = 20000;
    const int Deepest = 8;
    static readonly string[] Places = { "tick", "boxes", "vectors", "points", "camera_offset", "scenery" };

    public int Tick;
    readonly HashSet<string> said = new HashSet<string>();
    StreamWriter writer;

    // The heading may have title, background (an image), terrain (an image or a level),
    // scenery (by name or in a list: boxes, and polygons, which are lists of points),
    // inset (pixels of overlap that are meant), velocities = "per second", ticks_per_second,
    // and lists of names: solid, one_way, bodies, ignore.
    public TraceLogger(string path, object heading = null)
    {
        try
        {
            // Line by line, so that the window can follow it, and a crash loses at most the last.
            var stream = new FileStream(path, FileMode.Create, FileAccess.Write, FileShare.Read, 1);
            writer = new StreamWriter(stream, new UTF8Encoding(false)) { AutoFlush = true };
            Say("writing " + Path.GetFullPath(path));
        }
        catch (Exception error) { Say("nothing is logged: " + error.Message); }
        Write(Named(new { version = 1 }, heading));
    }

    public static double[] FromYUp(double left, double bottom, double width, double height, double pixelsPerUnit)
    {
        return new[] { left, -bottom - height, width, height }.Select(n => n * pixelsPerUnit).ToArray();
    }

    public void NextTick() { Tick++; }

    // facts: boxes, points (x, y) and vectors (x, y, dx, dy), each by name, note, alert = true,
    // camera_offset, dt in seconds, source = "Player.cs:42", scenery when the level changes,
    // and any state of your own, such as onGround = true
    public void Log(string phase, object facts = null) { Write(Named(new { tick = Tick, phase }, facts)); }

    // Call before moving a body. Its wish is what tells a snag from a stop.
    public void Wish(string name, object box, double dx, double dy, object facts = null)
    {
        var line = Named(facts);
        object others;
        line.TryGetValue("boxes", out others);
        line["boxes"] = Named(new Dictionary<string, object> { { Text(name), box } }, others);
        try
        {
            var at = ItemsOf(box, true).Cast<object>().Take(4).Select(Convert.ToDouble).ToArray();
            var velocity = new[] { at[0] + at[2] / 2, at[1] + at[3] / 2, dx, dy };
            line.TryGetValue("vectors", out others);
            line["vectors"] = Named(new { velocity }, others);
        }
        catch (Exception) { /* The reader will say that it is no box. */ }
        Log("input", line);
    }

    public void Dispose()
    {
        try { if (writer != null) writer.Dispose(); }
        catch (Exception) { /* Every line was flushed, or its failure told. */ }
        writer = null;
    }

    void Write(Dictionary<string, object> line)
    {
        if (writer == null) return;
        var json = new StringBuilder("{");
        // The places go first, so that nothing can crowd them out.
        foreach (var key in Places.Where(line.ContainsKey).Union(line.Keys))
        {
            bool isPlace = Places.Contains(key);
            int start = json.Length, end = isPlace ? LongestLine : Math.Min(LongestLine, start + LongestState);
            json.Append(start > 1 ? "," : "").Append(Quoted(key)).Append(':');
            Append(json, line[key], end, isPlace, new List<object>());
            if (json.Length <= end) continue;
            json.Length = start;
            Say(key + " is left out: it is too long");
            // Or the old scenery would pass for the new.
            if (key == "scenery") json.Append(start > 1 ? "," : "").Append("\"scenery\":{\"overlong list\":true}");
        }
        try { writer.Write(json.Append("}\n").ToString()); }
        catch (Exception error)
        {
            Say("nothing more is logged: " + error.Message);
            Dispose();
        }
    }

    // Gives up once the text is longer than `end`.
    static void Append(StringBuilder json, object value, int end, bool isPlace, List<object> holders)
    {
        if (holders.Count > Deepest || holders.Any(holder => ReferenceEquals(holder, value))) value = "...";
        int start = json.Length;
        holders.Add(value);
        try
        {
            bool isNamed = value is IDictionary || IsAnonymous(value);
            var items = isNamed ? Named(value) : ItemsOf(value, isPlace);
            if (items == null)
            {
                json.Append(Scalar(value));
                return;
            }
            json.Append(isNamed ? '{' : '[');
            foreach (var item in items)
            {
                if (json.Length > end) break;
                if (json.Length > start + 1) json.Append(',');
                var pair = isNamed ? (KeyValuePair<string, object>)item : new KeyValuePair<string, object>("", item);
                if (isNamed) json.Append(Quoted(pair.Key)).Append(':');
                Append(json, pair.Value, end, isPlace, holders);
            }
            json.Append(isNamed ? '}' : ']');
        }
        catch (Exception)
        {
            json.Length = start;
            json.Append(Quoted(value));
        }
        finally { holders.RemoveAt(holders.Count - 1); }
    }

    static string Scalar(object value)
    {
        if (value == null) return "null";
        if (value is bool) return (bool)value ? "true" : "false";
        if (value is float || value is double)
        {
            double number = Convert.ToDouble(value);
            string digits = ((IFormattable)value).ToString("R", CultureInfo.InvariantCulture);
            return double.IsNaN(number) || double.IsInfinity(number) ? Quoted(digits) : digits;
        }
        return value is decimal || (value.GetType().IsPrimitive && !(value is char)) ? Text(value) : Quoted(value);
    }

    static IEnumerable ItemsOf(object value, bool isPlace)
    {
        // To read an iterator may run the game's code, or use it up.
        if (value == null || value is string || value.GetType().IsPrimitive || (value is IEnumerator && !isPlace)) return null;
        if (value is IEnumerable) return (IEnumerable)value;
        var items = Members(value, "Item1", "Item2", "Item3", "Item4", "Item5", "Item6", "Item7");
        if (items.Length == 0 && (isPlace || value is ValueType)) items = Members(value, "x", "y", "width", "height");
        return items.Length > 1 ? items : null;
    }

    static object[] Members(object value, params string[] names)
    {
        const BindingFlags Any = BindingFlags.Public | BindingFlags.Instance | BindingFlags.IgnoreCase;
        var type = value.GetType();
        return names.Select(name => type.GetField(name, Any)?.GetValue(value) ?? type.GetProperty(name, Any)?.GetValue(value, null))
            .TakeWhile(member => member != null).ToArray();
    }

    // Only these have their properties read. A getter of the game's may change the game.
    static bool IsAnonymous(object value)
    {
        string type = value == null ? "" : value.GetType().Name;
        return type.Contains("__AnonymousType") || type.Contains("__AnonType");
    }

    static Dictionary<string, object> Named(params object[] sources)
    {
        var named = new Dictionary<string, object>();
        foreach (var source in sources ?? new object[0])
        {
            try
            {
                if (source is IDictionary)
                    foreach (DictionaryEntry entry in (IDictionary)source) named[Text(entry.Key)] = entry.Value;
                else if (IsAnonymous(source))
                    foreach (var property in source.GetType().GetProperties()) named[property.Name] = property.GetValue(source, null);
            }
            catch (Exception) { /* Another thread may have changed it. What was read is kept. */ }
        }
        return named;
    }

    static string Text(object value)
    {
        try { return Convert.ToString(value, CultureInfo.InvariantCulture) ?? ""; }
        catch (Exception) { return value.GetType().Name; }
    }

    static string Quoted(object value)
    {
        var json = new StringBuilder("\"");
        foreach (char c in Text(value))
        {
            if (c < ' ' || c == '"' || c == '\\') json.Append("\\u").Append(((int)c).ToString("x4"));
            else json.Append(c);
        }
        return json.Append('"').ToString();
    }

    void Say(string words)
    {
        if (!said.Add(words)) return;
#if UNITY_5_3_OR_NEWER
        UnityEngine.Debug.Log("Trace logger: " + words);
#else
        Console.Error.WriteLine("Trace logger: " + words);
#endif
    }
}
