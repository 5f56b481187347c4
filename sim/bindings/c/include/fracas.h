// Fracas, a deterministic crowd combat simulation. cbindgen writes this file; see docs/embedding.md.
//
// Errors   Each call but fracas_last_error returns a FracasStatus. A null pointer is an error.
// Handles  The caller owns each handle that it is given, and frees it once, with the call of its
//          type. Handles may be freed in any order. Only one thread at a time may use a simulation.
// Buffers  The caller owns every buffer. A call that fills one takes its capacity, in elements, and
//          gives the count. With FRACAS_STATUS_SHORT_BUFFER, the count is the capacity needed.
// Text     It is UTF-8, and ends with a NUL. Text that is passed in is not kept. Text that comes
//          from a simulation belongs to it, and stays as it is until the simulation is freed.
// Angles   They are degrees: 0 is +x, 90 is +y.

#ifndef FRACAS_H
#define FRACAS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Stands for no unit.
#define FRACAS_NOBODY 4294967295

// What became of a call. More codes may be added.
typedef enum FracasStatus {
  // It worked.
  FRACAS_STATUS_OK = 0,
  // A pointer is null.
  FRACAS_STATUS_NULL = 1,
  // A number is NaN or out of range, or text is not UTF-8.
  FRACAS_STATUS_BAD_ARGUMENT = 2,
  // The unit is dead, or never was.
  FRACAS_STATUS_NO_SUCH_UNIT = 3,
  // The scenario has nothing of that name or index.
  FRACAS_STATUS_UNKNOWN_NAME = 4,
  // The buffer is too short, and is left as it was.
  FRACAS_STATUS_SHORT_BUFFER = 5,
  // The scenario does not load.
  FRACAS_STATUS_BAD_SCENARIO = 6,
  // The snapshot or the checkpoint is damaged, or of another scenario.
  FRACAS_STATUS_BAD_STATE = 7,
  // The state cannot carry over to that scenario.
  FRACAS_STATUS_TUNING = 8,
  // One of the scenario's `[limits]` is reached, or memory is short.
  FRACAS_STATUS_LIMIT = 9,
  // The simulation is not recording.
  FRACAS_STATUS_NOT_RECORDING = 10,
  // A fault in Fracas. A simulation that was being changed can now only be freed.
  FRACAS_STATUS_PANIC = 11,
} FracasStatus;

// What happened, and which fields of a `FracasEvent` tell of it. Each is a bit, so `|` joins them.
typedef enum FracasEventKind {
  // `target` entered the world at `position`. `name` is its kind, `detail` its faction, and
  // `source` its summoner.
  FRACAS_EVENT_KIND_SPAWN = (1 << 0),
  // `source` started the action `name`, at the frame `amount`.
  FRACAS_EVENT_KIND_ACTION = (1 << 1),
  // The attack `name` of `source` met `target` at `position`, from `direction`. `detail` is the
  // outcome, and `flag` a critical hit.
  FRACAS_EVENT_KIND_CONTACT = (1 << 2),
  // `target` took `amount` of the type `detail` from `source`, by the attack, buff or list
  // `name`.
  FRACAS_EVENT_KIND_DAMAGE = (1 << 3),
  // `source` killed `target`, by `name`.
  FRACAS_EVENT_KIND_DEATH = (1 << 4),
  // `target` gained `amount` from `source`, by `name`. `flag` is life steal.
  FRACAS_EVENT_KIND_HEAL = (1 << 5),
  // `source` staggered `target`, and stunned it for `amount` ticks. `flag` is a broken guard.
  FRACAS_EVENT_KIND_STAGGER = (1 << 6),
  // `target` was asked for the action `name`.
  FRACAS_EVENT_KIND_REACTION = (1 << 7),
  // `target` now has `amount` stacks of the buff `name`, by `source`.
  FRACAS_EVENT_KIND_BUFF = (1 << 8),
  // The trigger `name` of `source` fired at `target`, at the depth `amount`.
  FRACAS_EVENT_KIND_TRIGGER = (1 << 9),
  // `source` launched the attack `name` at `position`, facing `amount` degrees, and locked on
  // `target`.
  FRACAS_EVENT_KIND_LAUNCH = (1 << 10),
  // `source` taunted `target` for `amount` ticks.
  FRACAS_EVENT_KIND_TAUNT = (1 << 11),
  // `source` put `target` at `position`, a step of `direction` from where it stood.
  FRACAS_EVENT_KIND_TELEPORT = (1 << 12),
  // `source` lacked the pool `detail` for the action `name`.
  FRACAS_EVENT_KIND_REFUSED = (1 << 13),
  // `source` paid `amount` of the pool `detail` for the action `name`.
  FRACAS_EVENT_KIND_COST = (1 << 14),
  // `target` gained `amount` of the pool `detail` from `source`, by `name`.
  FRACAS_EVENT_KIND_GAIN = (1 << 15),
  // The host took `target` out of the world.
  FRACAS_EVENT_KIND_DESPAWN = (1 << 16),
} FracasEventKind;

// For `FracasAmong`.
typedef enum FracasSide {
  // Everybody.
  FRACAS_SIDE_ALL = 0,
  // Those of `faction`.
  FRACAS_SIDE_FACTION = 1,
  // The enemies of `unit`.
  FRACAS_SIDE_ENEMIES = 2,
  // The others of the faction of `unit`.
  FRACAS_SIDE_ALLIES = 3,
} FracasSide;

// A copy of a state, in memory.
typedef struct FracasCheckpoint FracasCheckpoint;

// The bytes of a snapshot or a recording.
typedef struct FracasFile FracasFile;

// A scenario that is loaded and checked.
typedef struct FracasScenario FracasScenario;

// A scenario being played.
typedef struct FracasSimulation FracasSimulation;

// A point or a direction.
typedef struct FracasVec2 {
  float x;
  float y;
} FracasVec2;

// UTF-8 that ends with a NUL.
typedef const char *FracasText;

// Whom a search looks for. All zeros is everybody.
typedef struct FracasAmong {
  // A `FracasSide`. It says which other field is read.
  uint32_t side;
  uint32_t unit;
  FracasText faction;
} FracasAmong;

// A living unit.
typedef struct FracasUnit {
  double health;
  double max_health;
  struct FracasVec2 position;
  // A unit vector.
  struct FracasVec2 facing;
  uint32_t id;
  // Its action's, from 0.
  uint32_t frame;
  // For `fracas_kind_name`.
  uint16_t kind;
  // For `fracas_faction_name`.
  uint16_t faction;
  // For `fracas_action_name`.
  uint16_t action;
} FracasUnit;

// The first of some bytes that are only read.
typedef const uint8_t *FracasBytes;

// One fact of a tick. A field that does not apply is 0, empty or `FRACAS_NOBODY`.
typedef struct FracasEvent {
  const char *name;
  const char *detail;
  double amount;
  struct FracasVec2 position;
  struct FracasVec2 direction;
  // A `FracasEventKind`.
  uint32_t kind;
  uint32_t tick;
  uint32_t source;
  uint32_t target;
  // 0 or 1.
  uint32_t flag;
} FracasEvent;

// A unit that a search found.
typedef struct FracasHit {
  uint32_t unit;
  // From the search's center to its own; for a ray, how far that had gone as it touched.
  float distance;
} FracasHit;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Reads the id of each living unit. All columns have one order, which changes with each step.
enum FracasStatus fracas_read_ids(const struct FracasSimulation *simulation,
                                  uint32_t *buffer,
                                  size_t capacity,
                                  size_t *count);

// Reads each one's kind.
enum FracasStatus fracas_read_kinds(const struct FracasSimulation *simulation,
                                    uint16_t *buffer,
                                    size_t capacity,
                                    size_t *count);

// Reads each one's faction.
enum FracasStatus fracas_read_factions(const struct FracasSimulation *simulation,
                                       uint16_t *buffer,
                                       size_t capacity,
                                       size_t *count);

// Reads each one's center.
enum FracasStatus fracas_read_positions(const struct FracasSimulation *simulation,
                                        struct FracasVec2 *buffer,
                                        size_t capacity,
                                        size_t *count);

// Reads each one's facing, as a unit vector.
enum FracasStatus fracas_read_facings(const struct FracasSimulation *simulation,
                                      struct FracasVec2 *buffer,
                                      size_t capacity,
                                      size_t *count);

// Reads each one's health.
enum FracasStatus fracas_read_healths(const struct FracasSimulation *simulation,
                                      double *buffer,
                                      size_t capacity,
                                      size_t *count);

// Reads the action that each one plays.
enum FracasStatus fracas_read_actions(const struct FracasSimulation *simulation,
                                      uint16_t *buffer,
                                      size_t capacity,
                                      size_t *count);

// Reads the frame of that action.
enum FracasStatus fracas_read_frames(const struct FracasSimulation *simulation,
                                     uint32_t *buffer,
                                     size_t capacity,
                                     size_t *count);

// Finds the units whose hurtboxes touch a circle. Every search lists the nearest first, then by id.
enum FracasStatus fracas_overlap_circle(struct FracasSimulation *simulation,
                                        struct FracasVec2 center,
                                        float radius,
                                        struct FracasAmong among,
                                        struct FracasHit *buffer,
                                        size_t capacity,
                                        size_t *count);

// The same for a rectangle, whose `size` is along the facing and across it.
enum FracasStatus fracas_overlap_rect(struct FracasSimulation *simulation,
                                      struct FracasVec2 center,
                                      struct FracasVec2 size,
                                      float facing,
                                      struct FracasAmong among,
                                      struct FracasHit *buffer,
                                      size_t capacity,
                                      size_t *count);

// The same for a sector, whose whole opening is `angle`.
enum FracasStatus fracas_overlap_sector(struct FracasSimulation *simulation,
                                        struct FracasVec2 center,
                                        float radius,
                                        float angle,
                                        float facing,
                                        struct FracasAmong among,
                                        struct FracasHit *buffer,
                                        size_t capacity,
                                        size_t *count);

// Finds the units that a line touches, up to the first wall. `wall` is how far off that is, or -1.
enum FracasStatus fracas_ray(struct FracasSimulation *simulation,
                             struct FracasVec2 from,
                             struct FracasVec2 to,
                             struct FracasAmong among,
                             struct FracasHit *buffer,
                             size_t capacity,
                             size_t *count,
                             float *wall);

// Finds as many as the buffer holds of the units whose centers are nearest to a point.
enum FracasStatus fracas_nearest(struct FracasSimulation *simulation,
                                 struct FracasVec2 point,
                                 float within,
                                 struct FracasAmong among,
                                 struct FracasHit *buffer,
                                 size_t capacity,
                                 size_t *count);

// Spawns a `[units.NAME]`. Other commands may name its id at once; it can be read after the step.
enum FracasStatus fracas_spawn(struct FracasSimulation *simulation,
                               FracasText kind,
                               FracasText faction,
                               struct FracasVec2 position,
                               float facing,
                               uint32_t *unit);

// Takes a unit out of the world, without a death.
enum FracasStatus fracas_despawn(struct FracasSimulation *simulation, uint32_t unit);

// Puts a unit somewhere else.
enum FracasStatus fracas_place(struct FracasSimulation *simulation,
                               uint32_t unit,
                               struct FracasVec2 position);

// Has a unit walk this way, at this share of its speed.
enum FracasStatus fracas_order_walk(struct FracasSimulation *simulation,
                                    uint32_t unit,
                                    struct FracasVec2 way);

// Has a unit stop walking.
enum FracasStatus fracas_order_stop(struct FracasSimulation *simulation, uint32_t unit);

// Has a unit walk around walls, until its center is within that distance of the point.
enum FracasStatus fracas_order_go_to(struct FracasSimulation *simulation,
                                     uint32_t unit,
                                     struct FracasVec2 point,
                                     float within);

// Turns a unit.
enum FracasStatus fracas_order_face(struct FracasSimulation *simulation,
                                    uint32_t unit,
                                    float facing);

// Has a unit aim at a point.
enum FracasStatus fracas_order_aim(struct FracasSimulation *simulation,
                                   uint32_t unit,
                                   struct FracasVec2 point);

// Has a unit aim at no point.
enum FracasStatus fracas_order_clear_aim(struct FracasSimulation *simulation, uint32_t unit);

// Gives a unit a target, which its brain keeps to. `FRACAS_NOBODY` lets go.
enum FracasStatus fracas_order_target(struct FracasSimulation *simulation,
                                      uint32_t unit,
                                      uint32_t target);

// Requests an action of a unit.
enum FracasStatus fracas_order_action(struct FracasSimulation *simulation,
                                      uint32_t unit,
                                      FracasText action);

// Presses a key of a unit, and keeps it down.
enum FracasStatus fracas_order_hold(struct FracasSimulation *simulation,
                                    uint32_t unit,
                                    FracasText key);

// Lets a key of a unit go.
enum FracasStatus fracas_order_release(struct FracasSimulation *simulation,
                                       uint32_t unit,
                                       FracasText key);

// Runs a list of `[host.effects]`. Its formulas read `amount` as `event`.
enum FracasStatus fracas_apply(struct FracasSimulation *simulation,
                               FracasText effects,
                               uint32_t source,
                               uint32_t target,
                               double amount);

// Gives a unit a base value of its own.
enum FracasStatus fracas_set_attribute(struct FracasSimulation *simulation,
                                       uint32_t unit,
                                       FracasText attribute,
                                       double value);

// Puts one of `host.items` on a unit, in place of any in the same slot.
enum FracasStatus fracas_equip(struct FracasSimulation *simulation, uint32_t unit, FracasText item);

// Leaves a unit without that item.
enum FracasStatus fracas_unequip(struct FracasSimulation *simulation,
                                 uint32_t unit,
                                 FracasText item);

// Keeps only these kinds of event: any `FracasEventKind`s joined by `|`. At first it keeps none.
enum FracasStatus fracas_keep_events(struct FracasSimulation *simulation, uint32_t kinds);

// Reads the last tick's events, in order.
enum FracasStatus fracas_read_events(struct FracasSimulation *simulation,
                                     struct FracasEvent *buffer,
                                     size_t capacity,
                                     size_t *count);

// Gives the tick that the next step plays.
enum FracasStatus fracas_tick(const struct FracasSimulation *simulation, uint32_t *tick);

// Gives a hash of the whole state. It takes a few ticks' time.
enum FracasStatus fracas_hash(const struct FracasSimulation *simulation, uint64_t *hash);

// Gives how many units are alive, which is the length of each column.
enum FracasStatus fracas_alive(const struct FracasSimulation *simulation, size_t *count);

// Gives the unit of a named spawn entry, once it has spawned.
enum FracasStatus fracas_id_of(const struct FracasSimulation *simulation,
                               FracasText name,
                               uint32_t *unit);

// Reads a living unit.
enum FracasStatus fracas_unit(const struct FracasSimulation *simulation,
                              uint32_t unit,
                              struct FracasUnit *state);

// Gives an attribute of a unit, with all modifiers.
enum FracasStatus fracas_attribute(const struct FracasSimulation *simulation,
                                   uint32_t unit,
                                   FracasText attribute,
                                   double *value);

// Gives a unit's stacks of a buff.
enum FracasStatus fracas_stacks(const struct FracasSimulation *simulation,
                                uint32_t unit,
                                FracasText buff,
                                uint32_t *stacks);

// Gives what a pool of a unit holds.
enum FracasStatus fracas_pool(const struct FracasSimulation *simulation,
                              uint32_t unit,
                              FracasText pool,
                              double *amount);

// Tells whether a unit is still on its way after `fracas_order_go_to`.
enum FracasStatus fracas_has_destination(const struct FracasSimulation *simulation,
                                         uint32_t unit,
                                         bool *answer);

// Gives the name behind an index of a kind. They count from 0, without gaps.
enum FracasStatus fracas_kind_name(struct FracasSimulation *simulation,
                                   uint16_t kind,
                                   const char **name);

// Gives the name behind an index of a faction. They count from 0, without gaps.
enum FracasStatus fracas_faction_name(struct FracasSimulation *simulation,
                                      uint16_t faction,
                                      const char **name);

// Gives the name behind an index of an action. They count from 0, without gaps.
enum FracasStatus fracas_action_name(struct FracasSimulation *simulation,
                                     uint16_t action,
                                     const char **name);

// Loads one text that includes nothing.
enum FracasStatus fracas_scenario_from_toml(FracasText text, struct FracasScenario **created);

// Loads a file, and all that it includes.
enum FracasStatus fracas_scenario_load(FracasText path, struct FracasScenario **created);

// Makes a copy with one value changed, as by `units.ogre.radius=2`.
enum FracasStatus fracas_scenario_with(const struct FracasScenario *scenario,
                                       FracasText set,
                                       struct FracasScenario **created);

// Gives its ticks in a second.
enum FracasStatus fracas_scenario_tick_rate(const struct FracasScenario *scenario, uint32_t *rate);

// Frees it. Simulations of it go on.
enum FracasStatus fracas_scenario_free(struct FracasScenario *scenario);

// Starts a simulation on so many threads, the caller's included.
enum FracasStatus fracas_simulation_new(const struct FracasScenario *scenario,
                                        uint32_t threads,
                                        struct FracasSimulation **created);

// Frees it, with all the text that it has given out.
enum FracasStatus fracas_simulation_free(struct FracasSimulation *simulation);

// Plays one tick, which takes the commands given since the last.
enum FracasStatus fracas_step(struct FracasSimulation *simulation);

// Goes on under a changed scenario, and keeps the state. It forgets the last tick's events, and
// the indexes of kinds, factions and actions may change.
enum FracasStatus fracas_retune(struct FracasSimulation *simulation,
                                const struct FracasScenario *scenario);

// Why the last call that failed on this thread did; empty before any has.
//
// The text belongs to the library. It lasts until another call fails on this thread.
const char *fracas_last_error(void);

// Copies the state, with the commands that wait.
enum FracasStatus fracas_checkpoint_new(const struct FracasSimulation *simulation,
                                        struct FracasCheckpoint **created);

// The same, in the memory of an earlier checkpoint.
enum FracasStatus fracas_checkpoint_into(const struct FracasSimulation *simulation,
                                         struct FracasCheckpoint *checkpoint);

// Takes the state of a checkpoint of the same scenario.
enum FracasStatus fracas_roll_back(struct FracasSimulation *simulation,
                                   const struct FracasCheckpoint *checkpoint);

// Frees it.
enum FracasStatus fracas_checkpoint_free(struct FracasCheckpoint *checkpoint);

// Makes a file of the state, for `fracas_restore` or `fracas run --resume`.
enum FracasStatus fracas_snapshot(const struct FracasSimulation *simulation,
                                  struct FracasFile **created);

// Takes the state of a snapshot of the same scenario.
enum FracasStatus fracas_restore(struct FracasSimulation *simulation,
                                 FracasBytes bytes,
                                 size_t length);

// From now on it records all that it is given. Each step then takes a few times as long.
enum FracasStatus fracas_start_recording(struct FracasSimulation *simulation);

// Makes a file of the ticks recorded so far, for `fracas replay`.
enum FracasStatus fracas_recording(const struct FracasSimulation *simulation,
                                   struct FracasFile **created);

// Ends the recording, and forgets it.
enum FracasStatus fracas_stop_recording(struct FracasSimulation *simulation);

// Reads all of a file's bytes.
enum FracasStatus fracas_file_read(const struct FracasFile *file,
                                   uint8_t *buffer,
                                   size_t capacity,
                                   size_t *count);

// Gives how many those are.
enum FracasStatus fracas_file_length(const struct FracasFile *file, size_t *length);

// Frees it.
enum FracasStatus fracas_file_free(struct FracasFile *file);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FRACAS_H */
