// The scripted host of sim/examples/host.rs, in C.
//
//     host SCENARIO RECORDING

#include <fracas.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { TICKS = 300, MOST_UNITS = 64 };

static void check(FracasStatus status) {
  if (status != FRACAS_STATUS_OK) {
    fprintf(stderr, "error %d: %s\n", (int)status, fracas_last_error());
    exit(EXIT_FAILURE);
  }
}

static FracasVec2 at(float x, float y) { return (FracasVec2){x, y}; }

// Stands for the game's own logic.
static void command(FracasSimulation *fight, const FracasScenario *scenario, uint32_t hero) {
  const FracasAmong monsters = {.side = FRACAS_SIDE_FACTION, .faction = "monsters"};
  const FracasAmong enemies = {.side = FRACAS_SIDE_ENEMIES, .unit = hero};
  FracasHit hits[MOST_UNITS];
  size_t found;
  uint32_t tick;
  check(fracas_tick(fight, &tick));

  if (tick % 20 == 0) {
    uint32_t goblin;
    FracasVec2 door = at(22, (float)(1 + tick / 20 % 5 * 2));
    check(fracas_spawn(fight, "goblin", "monsters", door, 180, &goblin));
    check(fracas_order_target(fight, goblin, hero));
  }
  if (tick % 10 == 9) {
    FracasUnit own, foe;
    check(fracas_unit(fight, hero, &own));
    check(fracas_nearest(fight, own.position, 3, enemies, hits, 1, &found));
    if (found > 0) {
      check(fracas_unit(fight, hits[0].unit, &foe));
      check(fracas_order_aim(fight, hero, foe.position));
      check(fracas_order_action(fight, hero, "slash"));
    }
  }
  if (tick % 50 == 25) {
    check(fracas_overlap_circle(fight, at(18, 6), 4, monsters, hits, MOST_UNITS, &found));
    for (size_t nth = 0; nth < found; nth++) {
      check(fracas_apply(fight, "trap", hero, hits[nth].unit, 15));
    }
  }
  if (tick == 5) {
    check(fracas_order_go_to(fight, hero, at(14, 5), 0.5f));
  } else if (tick == 121) {
    float wall;
    check(fracas_ray(fight, at(23, 3), at(1, 3), monsters, hits, MOST_UNITS, &found, &wall));
    check(fracas_despawn(fight, found > 0 ? hits[0].unit : FRACAS_NOBODY));
  } else if (tick == 150) {
    FracasScenario *tuned;
    check(fracas_scenario_with(scenario, "attacks.slash.on_hit.0.damage=14", &tuned));
    check(fracas_retune(fight, tuned));
    check(fracas_scenario_free(tuned));
  } else if (tick == 240) {
    check(fracas_place(fight, hero, at(4, 9)));
    check(fracas_order_walk(fight, hero, at(1, 0)));
  } else if (tick == 270) {
    check(fracas_order_stop(fight, hero));
  }
}

static void save_recording(const FracasSimulation *fight, const char *path) {
  FracasFile *recording;
  size_t length;
  check(fracas_recording(fight, &recording));
  check(fracas_file_length(recording, &length));
  uint8_t *bytes = malloc(length);
  check(fracas_file_read(recording, bytes, length, &length));
  check(fracas_file_free(recording));
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  free(bytes);
}

int main(int count, char **arguments) {
  if (count != 3) {
    fputs("usage: host SCENARIO RECORDING\n", stderr);
    return EXIT_FAILURE;
  }
  FracasScenario *scenario;
  FracasSimulation *fight;
  check(fracas_scenario_load(arguments[1], &scenario));
  check(fracas_simulation_new(scenario, 1, &fight));
  check(fracas_keep_events(fight, FRACAS_EVENT_KIND_DEATH));
  check(fracas_start_recording(fight));

  uint32_t hero;
  check(fracas_spawn(fight, "knight", "heroes", at(2, 3), 0, &hero));
  check(fracas_equip(fight, hero, "sword"));
  check(fracas_set_attribute(fight, hero, "max_health", 2000));
  size_t deaths = 0;
  for (int tick = 0; tick < TICKS; tick++) {
    FracasEvent events[MOST_UNITS];
    size_t happened;
    command(fight, scenario, hero);
    check(fracas_step(fight));
    check(fracas_read_events(fight, events, MOST_UNITS, &happened));
    deaths += happened;
  }

  double healths[MOST_UNITS];
  size_t alive, wounded = 0;
  uint64_t hash;
  check(fracas_read_healths(fight, healths, MOST_UNITS, &alive));
  for (size_t nth = 0; nth < alive; nth++) {
    wounded += healths[nth] < 60;
  }
  check(fracas_hash(fight, &hash));
  printf("hash %016" PRIx64 ", %zu dead, %zu alive, %zu wounded\n", hash, deaths, alive, wounded);
  save_recording(fight, arguments[2]);
  check(fracas_simulation_free(fight));
  check(fracas_scenario_free(scenario));
  return EXIT_SUCCESS;
}
