/* A sensor loop in C. It reads lines of three numbers, taken at 250 Hz, and prints the three sources behind
 * them. */
#include <gaussline/gaussline.h>
#include <stdio.h>
#include <stdlib.h>

#define CHANNELS 3

static void require(bool condition, const char* message) {
  if (condition) return;
  fprintf(stderr, "sensor_loop: %s\n", message);
  exit(EXIT_FAILURE);
}

static void check(gaussline_result result) { require(result == GAUSSLINE_OK, gaussline_last_error()); }

int main(void) {
  const gaussline_separator_config config = {.channels = CHANNELS, .rate_hz = 250};
  gaussline_stage* separator = NULL;
  check(gaussline_separator_create(&config, &separator));

  float frame[CHANNELS];
  while (scanf("%f %f %f", &frame[0], &frame[1], &frame[2]) == CHANNELS) { /* "nan" is a missing reading. */
    check(gaussline_process(separator, frame, CHANNELS, frame, CHANNELS, 1));
    printf("%.9g %.9g %.9g\n", frame[0], frame[1], frame[2]);
  }
  require(feof(stdin), "a line does not hold three numbers");

  gaussline_separator_status status;
  check(gaussline_separator_get_status(separator, &status));
  fprintf(stderr, "%zu sources, %s\n", status.rank, status.separated ? "separated" : "not separated");
  gaussline_destroy(separator);
  return EXIT_SUCCESS;
}
