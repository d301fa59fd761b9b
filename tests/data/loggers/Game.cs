using System;
using System.Collections.Generic;
using System.Globalization;

class Game
{
    struct Rect
    {
        public float x { get { return 2; } }
        public int Y, Width, Height;
    }

    class Hostile
    {
        public override string ToString() { throw new InvalidOperationException(); }
    }

    static IEnumerable<int> Endless() { while (true) yield return 1; }

    static void Main()
    {
        // It writes one and a half as 1,5.
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        var scenery = new { floor = (0, 20, 99, 5), ramp = new[] { (50, 20), (60, 10), (60, 20) } };
        var trace = new TraceLogger(Environment.GetEnvironmentVariable("TRACE"), new { scenery });
        var loop = new Dictionary<object, object> { { (1, 2), new Hostile() } };
        loop["self"] = loop;
        var odd = new
        {
            boxes = new { coin = TraceLogger.FromYUp(4.5, -1.5, 0.5, 0.5, 2) },
            loop,
            far = double.PositiveInfinity,
            day = DayOfWeek.Monday,
            broken = new string((char)0xdc80, 1),
            endless = Endless(),
            huge = new byte[600, 600],
        };
        for (int tick = 0; tick < 2; tick++)
        {
            trace.NextTick();
            trace.Wish("hero", (1.5f, 2.0m, 3, 4L), 0.5, 0, odd);
            var hero = new Rect { Y = 2, Width = 3, Height = 4 };
            trace.Log("move", new { boxes = new { hero }, note = "a \"b\"\n\\\u00e9", on_ground = true });
        }
        foreach (var left in new[] { float.NaN, float.PositiveInfinity })
        {
            trace.NextTick();
            trace.Wish("hero", new[] { left, 2, 3, 4 }, 0, 0);
        }
        trace.Wish("nobody", null, 0, 0);
        trace.Log("level", new { scenery = new[] { new string('x', 1000000) } });
        trace.Dispose();
        trace.Log("late");
        trace.Dispose();
        Console.WriteLine("The game went on.");
    }
}
