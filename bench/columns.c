// What reading positions and healths costs from C, as a share of the tick. `bench/columns` runs it.

#include <fracas.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_TICKS = 40, ROUNDS = 31 };
static const double MOST = 0.05;

static void check(FracasStatus status) {
  if (status != FRACAS_STATUS_OK) {
    fprintf(stderr, "%s\n", fracas_last_error());
    exit(2);
  }
}

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int compare(const void *one, const void *other) {
  double a = *(const double *)one, b = *(const double *)other;
  return (a > b) - (a < b);
}

int main(int count, char **arguments) {
  FracasScenario *scenario;
  FracasSimulation *fight;
  size_t alive;
  check(fracas_scenario_load(count == 2 ? arguments[1] : NULL, &scenario));
  check(fracas_simulation_new(scenario, 1, &fight));
  check(fracas_alive(fight, &alive));
  FracasVec2 *positions = malloc(alive * sizeof *positions);
  double *healths = malloc(alive * sizeof *healths), shares[ROUNDS];
  for (int round = -WARM_TICKS; round < ROUNDS; round++) {
    size_t read;
    double began = seconds();
    check(fracas_step(fight));
    double stepped = seconds();
    check(fracas_read_positions(fight, positions, alive, &read));
    check(fracas_read_healths(fight, healths, alive, &read));
    if (round >= 0) {
      shares[round] = (seconds() - stepped) / (stepped - began);
    }
  }
  qsort(shares, ROUNDS, sizeof *shares, compare);
  double share = shares[ROUNDS / 2];
  printf("Reading %zu positions and healths takes %.3f ticks; the target is %.2f.\n", alive, share, MOST);
  free(positions);
  free(healths);
  check(fracas_simulation_free(fight));
  check(fracas_scenario_free(scenario));
  return share < MOST ? 0 : 1;
}
