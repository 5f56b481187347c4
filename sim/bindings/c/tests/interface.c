// What the example does not reach: the other calls, and bad arguments.

#include <fracas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOLDS(condition)                                                                 \
  if (!(condition)) {                                                                    \
    fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, fracas_last_error());    \
    exit(EXIT_FAILURE);                                                                  \
  }
#define GIVES(status, call) HOLDS((call) == FRACAS_STATUS_##status)

static const char *const TEXT =
    "format = 2\n"
    "spawn = [{ name = 'ogre', unit = 'ogre', faction = 'red', at = [3, 0], facing = 90 }]\n"
    "units.ogre = { pools = ['mana'], attributes = { armor = 7 } }\n"
    "pools.mana = { max = 30 }\n"
    "buffs.wet = {}\n"
    "host.effects.rain = [{ buff = 'wet' }, { damage = 'event', type = 'true' }]\n";
static const FracasVec2 ORIGIN = {0, 0};
static const FracasAmong ALL = {0};

static void nulls(FracasSimulation *fight) {
  uint32_t id;
  size_t count;
  FracasHit hit;
  FracasSimulation *none = fight;
  GIVES(NULL, fracas_step(NULL));
  HOLDS(strcmp(fracas_last_error(), "`simulation` is null") == 0);
  GIVES(NULL, fracas_simulation_new(NULL, 1, &none));
  HOLDS(none == NULL);
  GIVES(NULL, fracas_scenario_from_toml(TEXT, NULL));
  GIVES(NULL, fracas_spawn(fight, NULL, "red", ORIGIN, 0, &id));
  GIVES(NULL, fracas_spawn(fight, "ogre", "red", ORIGIN, 0, NULL));
  GIVES(NULL, fracas_tick(fight, NULL));
  GIVES(NULL, fracas_read_ids(fight, NULL, 9, &count));
  GIVES(NULL, fracas_read_ids(fight, &id, 1, NULL));
  GIVES(NULL, fracas_ray(fight, ORIGIN, ORIGIN, ALL, &hit, 1, &count, NULL));
  GIVES(NULL, fracas_nearest(fight, ORIGIN, 9, (FracasAmong){.side = FRACAS_SIDE_FACTION}, &hit, 1, &count));
  GIVES(NULL, fracas_restore(fight, NULL, 0));
  GIVES(NULL, fracas_retune(fight, NULL));
  GIVES(NULL, fracas_roll_back(fight, NULL));
  GIVES(NULL, fracas_simulation_free(NULL));
}

static void refusals(FracasSimulation *fight, const FracasScenario *scenario) {
  uint32_t id = 77;
  size_t count;
  FracasHit hit;
  FracasFile *file;
  FracasScenario *other;
  FracasSimulation *none;
  GIVES(NO_SUCH_UNIT, fracas_despawn(fight, 1));
  GIVES(UNKNOWN_NAME, fracas_order_action(fight, 0, "dance"));
  HOLDS(strstr(fracas_last_error(), "`dance`"));
  GIVES(BAD_ARGUMENT, fracas_place(fight, 0, (FracasVec2){NAN, 0}));
  GIVES(BAD_ARGUMENT, fracas_keep_events(fight, 1u << 31));
  GIVES(BAD_ARGUMENT, fracas_nearest(fight, ORIGIN, 9, (FracasAmong){.side = 4}, &hit, 1, &count));
  GIVES(BAD_ARGUMENT, fracas_simulation_new(scenario, 0, &none));
  GIVES(SHORT_BUFFER, fracas_read_ids(fight, &id, 0, &count));
  HOLDS(count == 1 && id == 77);
  GIVES(BAD_STATE, fracas_restore(fight, (const uint8_t *)"junk", 4));
  GIVES(NOT_RECORDING, fracas_recording(fight, &file));
  GIVES(BAD_SCENARIO, fracas_scenario_load(".", &other));
  GIVES(OK, fracas_scenario_with(scenario, "tick_rate=30", &other));
  GIVES(TUNING, fracas_retune(fight, other));
  GIVES(OK, fracas_scenario_free(other));
}

static void reading(FracasSimulation *fight) {
  uint32_t ogre, stacks;
  uint16_t kind;
  size_t count;
  double value;
  const char *name;
  FracasVec2 vector;
  FracasUnit unit;
  FracasEvent events[2];
  FracasHit hit;
  GIVES(OK, fracas_id_of(fight, "ogre", &ogre));
  GIVES(OK, fracas_keep_events(fight, FRACAS_EVENT_KIND_DAMAGE | FRACAS_EVENT_KIND_BUFF));
  GIVES(OK, fracas_apply(fight, "rain", ogre, ogre, 12));
  GIVES(OK, fracas_step(fight));
  GIVES(OK, fracas_read_events(fight, events, 2, &count));
  HOLDS(count == 2 && events[0].kind == FRACAS_EVENT_KIND_DAMAGE && events[0].amount == 12);
  HOLDS(!strcmp(events[0].name, "rain") && !strcmp(events[0].detail, "true"));
  HOLDS(events[1].kind == FRACAS_EVENT_KIND_BUFF && !strcmp(events[1].name, "wet"));
  GIVES(OK, fracas_unit(fight, ogre, &unit));
  HOLDS(unit.health == 88 && unit.max_health == 100 && unit.position.x == 3);
  HOLDS(!fracas_read_facings(fight, &vector, 1, &count) && vector.x == 0 && vector.y == 1);
  HOLDS(!fracas_read_kinds(fight, &kind, 1, &count) && kind == unit.kind);
  HOLDS(!fracas_kind_name(fight, kind, &name) && !strcmp(name, "ogre"));
  HOLDS(!fracas_faction_name(fight, unit.faction, &name) && !strcmp(name, "red"));
  HOLDS(!fracas_action_name(fight, unit.action, &name) && !strcmp(name, "idle"));
  GIVES(UNKNOWN_NAME, fracas_kind_name(fight, 1, &name));
  HOLDS(!fracas_attribute(fight, ogre, "armor", &value) && value == 7);
  HOLDS(!fracas_pool(fight, ogre, "mana", &value) && value == 30);
  HOLDS(!fracas_stacks(fight, ogre, "wet", &stacks) && stacks == 1);
  HOLDS(!fracas_overlap_sector(fight, ORIGIN, 5, 90, 0, ALL, &hit, 1, &count) && count == 1);
  HOLDS(!fracas_overlap_rect(fight, ORIGIN, (FracasVec2){9, 1}, 90, ALL, &hit, 1, &count) && !count);
}

static uint64_t hash_of(const FracasSimulation *fight) {
  uint64_t hash;
  GIVES(OK, fracas_hash(fight, &hash));
  return hash;
}

static void storing(FracasSimulation *fight) {
  FracasCheckpoint *checkpoint;
  FracasFile *snapshot;
  uint8_t bytes[4096];
  size_t length;
  GIVES(OK, fracas_despawn(fight, 0));
  uint64_t before = hash_of(fight);
  GIVES(OK, fracas_checkpoint_new(fight, &checkpoint));
  GIVES(OK, fracas_snapshot(fight, &snapshot));
  GIVES(OK, fracas_file_read(snapshot, bytes, sizeof bytes, &length));
  HOLDS(!fracas_step(fight) && hash_of(fight) != before);
  HOLDS(!fracas_roll_back(fight, checkpoint) && hash_of(fight) == before);
  HOLDS(!fracas_step(fight) && !fracas_restore(fight, bytes, length) && hash_of(fight) == before);
  GIVES(OK, fracas_checkpoint_free(checkpoint));
  GIVES(OK, fracas_file_free(snapshot));
}

int main(void) {
  FracasScenario *scenario;
  FracasSimulation *fight;
  GIVES(OK, fracas_scenario_from_toml(TEXT, &scenario));
  GIVES(OK, fracas_simulation_new(scenario, 1, &fight));
  uint64_t before = hash_of(fight);
  nulls(fight);
  refusals(fight, scenario);
  HOLDS(hash_of(fight) == before);
  GIVES(OK, fracas_scenario_free(scenario));
  reading(fight);
  storing(fight);
  GIVES(OK, fracas_simulation_free(fight));
  return EXIT_SUCCESS;
}
