// Each command takes effect in the next step. Angles are degrees: 0 is +x, 90 is +y.

using static Fracas.Native;

namespace Fracas
{
    public sealed partial class Simulation
    {
        /// <summary>Other commands may name the id at once. It can be read after the step.</summary>
        public UnitId Spawn(string kind, string faction, Vec2 position, float facing = 0) =>
            new UnitId(Checked(fracas_spawn(handle, kind, faction, position, facing, out var id), id));

        public void Despawn(UnitId unit) => Check(fracas_despawn(handle, unit.Value));
        public void Place(UnitId unit, Vec2 position) => Check(fracas_place(handle, unit.Value, position));

        public void Walk(UnitId unit, Vec2 way) => Check(fracas_order_walk(handle, unit.Value, way));
        public void Stop(UnitId unit) => Check(fracas_order_stop(handle, unit.Value));
        public void Face(UnitId unit, float facing) => Check(fracas_order_face(handle, unit.Value, facing));
        public void Aim(UnitId unit, Vec2 point) => Check(fracas_order_aim(handle, unit.Value, point));
        public void ClearAim(UnitId unit) => Check(fracas_order_clear_aim(handle, unit.Value));
        public void Request(UnitId unit, string action) => Check(fracas_order_action(handle, unit.Value, action));
        public void Hold(UnitId unit, string key) => Check(fracas_order_hold(handle, unit.Value, key));
        public void Release(UnitId unit, string key) => Check(fracas_order_release(handle, unit.Value, key));

        public void GoTo(UnitId unit, Vec2 point, float within) =>
            Check(fracas_order_go_to(handle, unit.Value, point, within));

        /// <summary>UnitId.Nobody lets go of the target.</summary>
        public void Target(UnitId unit, UnitId target) =>
            Check(fracas_order_target(handle, unit.Value, target.Value));

        /// <summary>Runs a list of [host.effects]. Its formulas read the amount as `event`.</summary>
        public void Apply(string effects, UnitId source, UnitId target, double amount = 0) =>
            Check(fracas_apply(handle, effects, source.Value, target.Value, amount));

        public void SetAttribute(UnitId unit, string attribute, double value) =>
            Check(fracas_set_attribute(handle, unit.Value, attribute, value));

        public void Equip(UnitId unit, string item) => Check(fracas_equip(handle, unit.Value, item));
        public void Unequip(UnitId unit, string item) => Check(fracas_unequip(handle, unit.Value, item));
    }
}
