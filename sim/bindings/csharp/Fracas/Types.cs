// The values of fracas.h. Each struct has the layout of its namesake there.

using System;
using System.Runtime.InteropServices;

namespace Fracas
{
    /// <summary>What became of a call. More codes may be added.</summary>
    public enum Status
    {
        Ok, Null, BadArgument, NoSuchUnit, UnknownName, ShortBuffer, BadScenario, BadState, Tuning,
        Limit, NotRecording, Panic,
    }

    /// <summary>A call was refused.</summary>
    public sealed class FracasException : Exception
    {
        internal FracasException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }
    }

    /// <summary>A point or a direction.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Vec2
    {
        public readonly float X, Y;

        public Vec2(float x, float y) => (X, Y) = (x, y);
    }

    /// <summary>Names a unit for good. No id is given twice.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct UnitId : IEquatable<UnitId>
    {
        public static readonly UnitId Nobody = new UnitId(uint.MaxValue);

        public readonly uint Value;

        public UnitId(uint value) => Value = value;

        public static bool operator ==(UnitId a, UnitId b) => a.Value == b.Value;
        public static bool operator !=(UnitId a, UnitId b) => a.Value != b.Value;
        public bool Equals(UnitId other) => this == other;
        public override bool Equals(object other) => other is UnitId id && this == id;
        public override int GetHashCode() => (int)Value;
        public override string ToString() => Value.ToString();
    }

    /// <summary>A living unit. The simulation has the names behind the three indexes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct UnitState
    {
        public readonly double Health, MaxHealth;
        public readonly Vec2 Position, Facing;
        public readonly UnitId Id;
        public readonly uint Frame;
        public readonly ushort Kind, Faction, Action;
    }

    /// <summary>A unit that a search found.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Hit
    {
        public readonly UnitId Unit;
        public readonly float Distance;
    }

    /// <summary>Whom a search looks for.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Among
    {
        enum Side : uint { All, Faction, Enemies, Allies }

        readonly Side side;
        readonly UnitId unit;
        [MarshalAs(UnmanagedType.LPUTF8Str)] readonly string faction;

        Among(Side side, UnitId unit, string faction) =>
            (this.side, this.unit, this.faction) = (side, unit, faction);

        public static Among All => default;
        public static Among Faction(string name) => new Among(Side.Faction, default, name);
        public static Among EnemiesOf(UnitId unit) => new Among(Side.Enemies, unit, null);
        public static Among AlliesOf(UnitId unit) => new Among(Side.Allies, unit, null);
    }

    /// <summary>What happened. fracas.h says which fields of an event tell of each kind.</summary>
    [Flags]
    public enum EventKind : uint
    {
        None = 0, Spawn = 1 << 0, Action = 1 << 1, Contact = 1 << 2, Damage = 1 << 3,
        Death = 1 << 4, Heal = 1 << 5, Stagger = 1 << 6, Reaction = 1 << 7, Buff = 1 << 8,
        Trigger = 1 << 9, Launch = 1 << 10, Taunt = 1 << 11, Teleport = 1 << 12,
        Refused = 1 << 13, Cost = 1 << 14, Gain = 1 << 15, Despawn = 1 << 16,
    }

    /// <summary>An event. Its simulation gives its texts: see NameOf and DetailOf.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct FightEvent
    {
        internal readonly IntPtr Name, Detail;
        public readonly double Amount;
        public readonly Vec2 Position, Direction;
        public readonly EventKind Kind;
        public readonly uint Tick;
        public readonly UnitId Source, Target;
        readonly uint flag;

        public bool Flag => flag != 0;
    }
}
