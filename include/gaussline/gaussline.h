/* The C99 interface. It gives the same bits as the C++ one, whose headers describe each stage and setting.
 *
 * - A function that can fail returns a gaussline_result, and `gaussline_last_error` then says why.
 * - A handle comes back through the last argument, which is set to NULL on failure. Destroying NULL does
 *   nothing. One thread uses a stage, a filter or a recording at a time; any thread may use a device, a model
 *   or a prediction.
 * - In a config, a field left at 0 takes its default, but `channels` and `rate_hz` must be given.
 * - An array comes with its length, which must be exactly the one stated. Matrices are row after row.
 * - A function named `_doubles` is the same as its namesake, for samples that floats cannot hold.
 * - Functions marked "Real time" never allocate or lock when they succeed.
 */
#ifndef GAUSSLINE_GAUSSLINE_H
#define GAUSSLINE_GAUSSLINE_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gaussline_result {
  GAUSSLINE_OK = 0,
  GAUSSLINE_NULL_POINTER = 1,
  /** A setting or an index is out of range. */
  GAUSSLINE_BAD_ARGUMENT = 2,
  GAUSSLINE_WRONG_SHAPE = 3,
  /** The function is for another kind of stage. */
  GAUSSLINE_WRONG_STAGE = 4,
  /** The bytes to load are damaged, too new, or another stage's. */
  GAUSSLINE_BAD_STATE = 5,
  /** Nothing has been learned yet, a device's output is not finite, or a search found nothing. */
  GAUSSLINE_NO_ANSWER = 6,
  GAUSSLINE_OUT_OF_MEMORY = 7,
  GAUSSLINE_INTERNAL_ERROR = 8
} gaussline_result;

/** Asks for a true zero in a config, where 0 would mean the default. */
#define GAUSSLINE_NONE (-1)

/** Such as "1.2.3". */
const char* gaussline_version(void);
/** About this thread's latest failure, and valid until its next. */
const char* gaussline_last_error(void);

/* Every stage */

typedef struct gaussline_stage gaussline_stage;

enum gaussline_kind {
  GAUSSLINE_GAUSSIANIZER,
  GAUSSLINE_WHITENER,
  GAUSSLINE_SEPARATOR,
  GAUSSLINE_PRICE,
  GAUSSLINE_DENSITY,
  GAUSSLINE_CLASSIFIER
};

typedef struct gaussline_status {
  size_t input_channels;
  size_t output_channels;
  bool frozen;
  uint64_t frames;
  uint64_t missing_samples;
  uint64_t spikes;
  uint64_t flat_samples;
  uint64_t recoveries;
} gaussline_status;

/** Interleaved samples. `out` may be `in` unless it has more channels. Real time. */
gaussline_result gaussline_process(gaussline_stage* stage, const float* in, size_t input_channels, float* out,
                                   size_t output_channels, size_t frames);
/** The same with a buffer for each channel. */
gaussline_result gaussline_process_planes(gaussline_stage* stage, const float* const* in,
                                          size_t input_channels, float* const* out, size_t output_channels,
                                          size_t frames);
/** It first takes a large offset off any channel that needs it. Real time. */
gaussline_result gaussline_process_doubles(gaussline_stage* stage, const double* in, size_t input_channels,
                                           double* out, size_t output_channels, size_t frames);
/** Keeps the settings, the filter, and which outputs to remove. Real time. */
gaussline_result gaussline_reset(gaussline_stage* stage);
/** Real time. */
gaussline_result gaussline_freeze(gaussline_stage* stage, bool frozen);
/** Real time. */
gaussline_result gaussline_get_status(gaussline_stage* stage, gaussline_status* status);
/** How far the output lags the input. Real time. */
gaussline_result gaussline_latency_frames(const gaussline_stage* stage, size_t* frames);
/** What is being taken off each input channel, after any filter. Real time. */
gaussline_result gaussline_offsets(const gaussline_stage* stage, double* offsets, size_t count);
/** One an input channel, valid while the stage lives. They are NULL if it has none. Real time. */
gaussline_result gaussline_channel_names(const gaussline_stage* stage, const char** names, size_t count);
/** For each input channel, its place among a recording's names. A stage without names takes them as they
 * come. */
gaussline_result gaussline_find_channels(const gaussline_stage* stage, const char* const* names,
                                         size_t name_count, size_t* places, size_t count);
/** Release the bytes with `free`. */
gaussline_result gaussline_save(const gaussline_stage* stage, size_t* size, void** bytes);
/** `kind` is a gaussline_kind. */
gaussline_result gaussline_load(int kind, const void* bytes, size_t size, gaussline_stage** stage);
void gaussline_destroy(gaussline_stage* stage);

/* High-pass, low-pass and notch filters. The verbs are as a stage's, and there is no latency. */

typedef struct gaussline_filter gaussline_filter;

typedef struct gaussline_filter_config {
  size_t channels;
  double rate_hz;
  /** 0 leaves one out. */
  double highpass_hz;
  double lowpass_hz;
  size_t order;
  const double* notches_hz;
  size_t notch_count;
  double notch_q;
} gaussline_filter_config;

gaussline_result gaussline_filter_create(const gaussline_filter_config* config, gaussline_filter** filter);
/** The settings in force. `notches_hz` is valid while the filter lives. Real time. */
gaussline_result gaussline_filter_get_config(const gaussline_filter* filter, gaussline_filter_config* config);
/** These four are real time. */
gaussline_result gaussline_filter_process(gaussline_filter* filter, const float* in, float* out,
                                          size_t channels, size_t frames);
gaussline_result gaussline_filter_process_planes(gaussline_filter* filter, const float* const* in,
                                                 float* const* out, size_t channels, size_t frames);
gaussline_result gaussline_filter_process_doubles(gaussline_filter* filter, const double* in, double* out,
                                                  size_t channels, size_t frames);
gaussline_result gaussline_filter_reset(gaussline_filter* filter);
gaussline_result gaussline_filter_save(const gaussline_filter* filter, size_t* size, void** bytes);
gaussline_result gaussline_filter_load(const void* bytes, size_t size, gaussline_filter** filter);
void gaussline_filter_destroy(gaussline_filter* filter);

/** Puts a copy of the filter in front of the stage, to be saved with it. NULL takes it away. */
gaussline_result gaussline_set_filter(gaussline_stage* stage, const gaussline_filter* filter);
/** A copy of the stage's filter, to be destroyed; or NULL if it has none. */
gaussline_result gaussline_copy_filter(const gaussline_stage* stage, gaussline_filter** filter);
/** Resets only the stage's filter, if any, as before a loaded stage meets another recording. Real time. */
gaussline_result gaussline_reset_filter(gaussline_stage* stage);

/* The Gaussianizer */

enum gaussline_estimator { GAUSSLINE_ROBUST_ESTIMATOR, GAUSSLINE_PAPER_ESTIMATOR };

typedef struct gaussline_gaussianizer_config {
  size_t channels;
  size_t window_frames;
  /** A gaussline_estimator. */
  int estimator;
  /** One for each channel, or NULL. */
  const char* const* channel_names;
} gaussline_gaussianizer_config;

enum gaussline_marginal_function {
  GAUSSLINE_FORWARD,
  GAUSSLINE_INVERSE,
  GAUSSLINE_PDF,
  GAUSSLINE_LOG_DENSITY,
  GAUSSLINE_CDF,
  GAUSSLINE_QUANTILE,
  GAUSSLINE_SCORE
};

gaussline_result gaussline_gaussianizer_create(const gaussline_gaussianizer_config* config,
                                               gaussline_stage** stage);
/** Takes interleaved Gaussian values back to the input's units. Real time. */
gaussline_result gaussline_gaussianizer_inverse(const gaussline_stage* stage, const float* in, float* out,
                                                size_t channels, size_t frames);
gaussline_result gaussline_gaussianizer_inverse_doubles(const gaussline_stage* stage, const double* in,
                                                        double* out, size_t channels, size_t frames);
/** A gaussline_marginal_function of one channel, at each of `count` values. Real time. */
gaussline_result gaussline_gaussianizer_marginal(const gaussline_stage* stage, size_t channel, int function,
                                                 const double* in, double* out, size_t count);
/** One a channel. Real time. */
gaussline_result gaussline_gaussianizer_kernel_sizes(gaussline_stage* stage, double* sizes, size_t count);

/* The whitener: y = W (x - mean) */

enum gaussline_whitening_form { GAUSSLINE_SYMMETRIC, GAUSSLINE_PRINCIPAL };

typedef struct gaussline_whitener_config {
  size_t channels;
  size_t window_frames;
  /** A gaussline_whitening_form. */
  int form;
  /** One for each channel, or NULL. */
  const char* const* channel_names;
} gaussline_whitener_config;

gaussline_result gaussline_whitener_create(const gaussline_whitener_config* config, gaussline_stage** stage);
/** Real time. */
gaussline_result gaussline_whitener_rank(gaussline_stage* stage, size_t* rank);
/** channels x channels. */
gaussline_result gaussline_whitener_matrix(const gaussline_stage* stage, double* matrix, size_t count);
/** One a channel. */
gaussline_result gaussline_whitener_mean(const gaussline_stage* stage, double* mean, size_t count);

/* The separator: y = B (x - mean), and x - mean = A y */

enum gaussline_separator_model { GAUSSLINE_LINEAR, GAUSSLINE_HOMOMORPHIC, GAUSSLINE_POST_NONLINEAR };

/** A known source: its density at each of the rising values, or with no densities, a sample of it. */
typedef struct gaussline_source {
  const float* values;
  const float* densities;
  size_t count;
} gaussline_source;

typedef struct gaussline_separator_config {
  size_t channels;
  double rate_hz;
  /** A gaussline_separator_model. */
  int model;
  size_t components;
  size_t window_frames;
  /** These two may be GAUSSLINE_NONE. */
  ptrdiff_t revisits;
  double learning_highpass_hz;
  /** Neighbouring channels are I and Q. */
  bool iq;
  const gaussline_source* sources;
  size_t source_count;
  /** One for each channel, or NULL. */
  const char* const* channel_names;
} gaussline_separator_config;

typedef struct gaussline_separator_status {
  size_t components;
  bool locked;
  bool separated;
  size_t rank;
  /** NaN until it has been measured, and for a lone output. */
  double dependence;
  uint64_t relocks;
  uint64_t steady_frames;
} gaussline_separator_status;

typedef struct gaussline_output_status {
  bool active;
  bool silent;
  bool separated;
  /** Its source is not to be found, and removing it removes nothing. */
  bool lost;
  double power_share;
  double variance;
  double skew;
  double excess_kurtosis;
  /** NaN until it has been measured, and for a lone output. */
  double dependence;
} gaussline_output_status;

#define GAUSSLINE_CURVE_KNOTS 25

typedef struct gaussline_curve {
  size_t knots;
  float readings[GAUSSLINE_CURVE_KNOTS];
  float values[GAUSSLINE_CURVE_KNOTS];
  float clipped_below;
  float clipped_above;
  /** Add it to `readings` for their true values. */
  double offset;
} gaussline_curve;

gaussline_result gaussline_separator_create(const gaussline_separator_config* config,
                                            gaussline_stage** stage);
/** Real time. */
gaussline_result gaussline_separator_get_status(gaussline_stage* stage, gaussline_separator_status* status);
/** One a component. Real time. */
gaussline_result gaussline_separator_outputs(gaussline_stage* stage, gaussline_output_status* outputs,
                                             size_t count);
/** From now on, processing gives the input channels less these outputs. Real time. */
gaussline_result gaussline_separator_remove(gaussline_stage* stage, const size_t* outputs, size_t count);
/** Real time. */
gaussline_result gaussline_separator_stop_removing(gaussline_stage* stage);
/** B, components x channels. */
gaussline_result gaussline_separator_unmixing(const gaussline_stage* stage, double* matrix, size_t count);
/** A, channels x components. */
gaussline_result gaussline_separator_mixing(const gaussline_stage* stage, double* matrix, size_t count);
/** One a channel. */
gaussline_result gaussline_separator_mean(const gaussline_stage* stage, double* mean, size_t count);
/** A sensor's curve in the post-nonlinear model. Real time. */
gaussline_result gaussline_separator_curve(const gaussline_stage* stage, size_t channel,
                                           gaussline_curve* curve);
/** Takes that sensor's readings back through its curve. Real time. */
gaussline_result gaussline_separator_straighten(const gaussline_stage* stage, size_t channel, const float* in,
                                                float* out, size_t count);
gaussline_result gaussline_separator_straighten_doubles(const gaussline_stage* stage, size_t channel,
                                                        const double* in, double* out, size_t count);

/* A whole recording, separated with hindsight: learn from all of it, finish, then apply. */

typedef struct gaussline_recording gaussline_recording;

typedef struct gaussline_recording_status {
  /** The separator's last matrix serves for the whole recording. */
  bool steady;
  size_t jumps;
} gaussline_recording_status;

/** It works through this separator, which must outlive it, and which no other thread may use meanwhile. */
gaussline_result gaussline_recording_create(gaussline_stage* separator, gaussline_recording** recording);
/** As `gaussline_separator_remove`. */
gaussline_result gaussline_recording_remove(gaussline_recording* recording, const size_t* outputs,
                                            size_t count);
/** The recording's next interleaved frames. It may go through the recording several times. */
gaussline_result gaussline_recording_learn(gaussline_recording* recording, const float* in, size_t channels,
                                           size_t frames);
gaussline_result gaussline_recording_learn_doubles(gaussline_recording* recording, const double* in,
                                                   size_t channels, size_t frames);
/** Freezes the separator after this many whole passes, and makes applying start from the first frame. */
gaussline_result gaussline_recording_finish(gaussline_recording* recording, size_t passes);
/** The output for the recording's next frames, as `gaussline_process` gives it. Real time. */
gaussline_result gaussline_recording_apply(gaussline_recording* recording, const float* in,
                                           size_t input_channels, float* out, size_t output_channels,
                                           size_t frames);
gaussline_result gaussline_recording_apply_doubles(gaussline_recording* recording, const double* in,
                                                   size_t input_channels, double* out, size_t output_channels,
                                                   size_t frames);
/** These two are for after finishing. */
gaussline_result gaussline_recording_get_status(const gaussline_recording* recording,
                                                gaussline_recording_status* status);
/** The frame of each jump in the mixture. */
gaussline_result gaussline_recording_jumps(const gaussline_recording* recording, uint64_t* frames,
                                           size_t count);
void gaussline_recording_destroy(gaussline_recording* recording);

/* The joint density. Processing gives 2 channels, the log-density and the p-value; or with 2 + channels, each
 * channel's blame too. */

enum gaussline_anomalies { GAUSSLINE_LEARN_ANOMALIES, GAUSSLINE_SKIP_ANOMALIES };

typedef struct gaussline_density_config {
  size_t channels;
  size_t window_frames;
  size_t taps;
  size_t tap_spacing_frames;
  /** A gaussline_anomalies. */
  int anomalies;
  size_t shift_frames;
  /** The frames are in no time order. */
  bool unordered;
  size_t layers;
  size_t components;
  /** One for each channel, or NULL. */
  const char* const* channel_names;
} gaussline_density_config;

typedef struct gaussline_density_status {
  bool ready;
  uint64_t anomalies;
  uint64_t shifts;
  size_t layers;
  size_t components;
} gaussline_density_status;

gaussline_result gaussline_density_create(const gaussline_density_config* config, gaussline_stage** stage);
/** Real time. */
gaussline_result gaussline_density_get_status(gaussline_stage* stage, gaussline_density_status* status);
/** Resets, learns from these interleaved frames all at once, and freezes. */
gaussline_result gaussline_density_fit(gaussline_stage* stage, const float* in, size_t channels,
                                       size_t frames);
gaussline_result gaussline_density_fit_doubles(gaussline_stage* stage, const double* in, size_t channels,
                                               size_t frames);
/** In these six, a frame has channels x taps columns. */
gaussline_result gaussline_density_draw(const gaussline_stage* stage, uint64_t seed, float* out,
                                        size_t columns, size_t frames);
gaussline_result gaussline_density_forward(const gaussline_stage* stage, const float* in, float* out,
                                           size_t columns, size_t frames);
gaussline_result gaussline_density_inverse(const gaussline_stage* stage, const float* in, float* out,
                                           size_t columns, size_t frames);
gaussline_result gaussline_density_draw_doubles(const gaussline_stage* stage, uint64_t seed, double* out,
                                                size_t columns, size_t frames);
gaussline_result gaussline_density_forward_doubles(const gaussline_stage* stage, const double* in,
                                                   double* out, size_t columns, size_t frames);
gaussline_result gaussline_density_inverse_doubles(const gaussline_stage* stage, const double* in,
                                                   double* out, size_t columns, size_t frames);

/* The classifier. Processing gives each class's posterior, and never learns. */

enum gaussline_class_density { GAUSSLINE_GAUSSIANIZED, GAUSSLINE_PRODUCT_KERNEL };

typedef struct gaussline_classifier_config {
  size_t channels;
  /** A label for each class, and a weight for each or NULL. */
  size_t classes;
  const char* const* labels;
  const double* priors;
  /** A gaussline_class_density. */
  int density;
  /** A gaussline_estimator. */
  int estimator;
  size_t window_frames;
  size_t layers;
  size_t components;
  /** One for each channel, or NULL. */
  const char* const* channel_names;
} gaussline_classifier_config;

typedef struct gaussline_class_status {
  /** Valid until a class is added or the stage is destroyed. */
  const char* label;
  uint64_t frames;
  /** 0 until the class takes part. */
  double prior;
} gaussline_class_status;

gaussline_result gaussline_classifier_create(const gaussline_classifier_config* config,
                                             gaussline_stage** stage);
/** One an output channel. Real time. */
gaussline_result gaussline_classifier_classes(gaussline_stage* stage, gaussline_class_status* classes,
                                              size_t count);
/** The class with this label, which is added if it is new. */
gaussline_result gaussline_classifier_class_of(gaussline_stage* stage, const char* label, size_t* index);
/** Learns that these interleaved frames are of one class. Real time. */
gaussline_result gaussline_classifier_learn(gaussline_stage* stage, size_t class_index, const float* in,
                                            size_t channels, size_t frames);
gaussline_result gaussline_classifier_learn_doubles(gaussline_stage* stage, size_t class_index,
                                                    const double* in, size_t channels, size_t frames);
/** Resets, learns from these frames and a class for each all at once, and freezes. */
gaussline_result gaussline_classifier_fit(gaussline_stage* stage, const size_t* classes, const float* in,
                                          size_t channels, size_t frames);
gaussline_result gaussline_classifier_fit_doubles(gaussline_stage* stage, const size_t* classes,
                                                  const double* in, size_t channels, size_t frames);

/* Nonlinear devices */

typedef struct gaussline_device gaussline_device;

/** From text such as "clip:0.5" or "fir:1,0.3|tanh". */
gaussline_result gaussline_device_parse(const char* text, gaussline_device** device);
/** y(t) = g(x, context), where x[k] is the input k frames ago. The context must outlive the device. */
gaussline_result gaussline_device_create(size_t taps, double (*g)(const double* x, void* context),
                                         void* context, gaussline_device** device);
gaussline_result gaussline_device_then(const gaussline_device* first, const gaussline_device* next,
                                       gaussline_device** device);
gaussline_result gaussline_device_driven(const gaussline_device* plain, double drive_db,
                                         gaussline_device** device);
void gaussline_device_destroy(gaussline_device* device);

/* The Price analyser, and the models of a signal that it gives */

typedef struct gaussline_model gaussline_model;

enum gaussline_price_method { GAUSSLINE_AUTO, GAUSSLINE_THEOREM };
enum gaussline_marginal { GAUSSLINE_GAUSSIAN, GAUSSLINE_LAPLACE, GAUSSLINE_UNIFORM };

typedef struct gaussline_price_config {
  size_t channels;
  /** These two may be GAUSSLINE_NONE. With no window, nothing is forgotten. */
  ptrdiff_t lags;
  ptrdiff_t window_frames;
  /** A gaussline_price_method. */
  int method;
  /** Neighbouring channels are I and Q. */
  bool iq;
  size_t tap_vectors;
  /** Two channels for each pair. */
  const size_t* pairs;
  size_t pair_count;
  /** One for each channel, or NULL. */
  const char* const* channel_names;
} gaussline_price_config;

typedef struct gaussline_model_summary {
  bool iq;
  size_t lags;
  double mean;
  double variance;
  double copula_misfit;
} gaussline_model_summary;

typedef struct gaussline_levels {
  double mean;
  double power;
  double gain;
  double phase_deg;
  double distortion_power;
  double sdr_db;
} gaussline_levels;

typedef struct gaussline_series {
  const double* values;
  size_t count;
} gaussline_series;

/** It owns its series. Frequencies are in cycles a frame. */
typedef struct gaussline_prediction {
  gaussline_levels levels;
  gaussline_series autocorrelation;
  gaussline_series autocorrelation_imag;
  gaussline_series sensitivity;
  gaussline_series frequencies;
  gaussline_series spectrum;
  gaussline_series distortion_spectrum;
} gaussline_prediction;

gaussline_result gaussline_price_create(const gaussline_price_config* config, gaussline_stage** stage);
/** A channel or IQ pair as it is now. Any thread may call this and the next while the stage runs. */
gaussline_result gaussline_price_model(const gaussline_stage* stage, size_t signal, gaussline_model** model);
/** Each array has 2 lags + 1 values, of which the middle one is for lag 0. */
gaussline_result gaussline_price_predict_pair(const gaussline_stage* stage, size_t pair,
                                              const gaussline_device* first, const gaussline_device* second,
                                              double* rho, double* correlation, double* sensitivity,
                                              size_t count);

/** From a gaussline_marginal and the Gaussianized correlations at lags 1, 2... */
gaussline_result gaussline_model_standard(int marginal, const double* rho, size_t lags,
                                          gaussline_model** model);
/** What the classical assumption, or the theorem alone, makes of the same signal. */
gaussline_result gaussline_model_gaussian(const gaussline_model* source, gaussline_model** model);
gaussline_result gaussline_model_theorem(const gaussline_model* source, gaussline_model** model);
void gaussline_model_destroy(gaussline_model* model);

gaussline_result gaussline_model_summarise(const gaussline_model* model, gaussline_model_summary* summary);
/** Each array has lags + 1 values. */
gaussline_result gaussline_model_rho(const gaussline_model* model, double* real, double* imag, size_t count);
gaussline_result gaussline_model_levels(const gaussline_model* model, const gaussline_device* device,
                                        gaussline_levels* levels);
gaussline_result gaussline_model_predict(const gaussline_model* model, const gaussline_device* device,
                                         const gaussline_prediction** prediction);
/** The greatest drive, from -80 to 40 dB, that gives at least this signal-to-distortion ratio. */
gaussline_result gaussline_model_drive_for_sdr(const gaussline_model* model, const gaussline_device* device,
                                               double sdr_db, double* drive_db);
/** For a device with memory, the derivatives in rho at lags 1 to taps - 1. */
gaussline_result gaussline_model_lag_sensitivities(const gaussline_model* model,
                                                   const gaussline_device* device, double* of_mean,
                                                   double* of_power, size_t count);
/** Van Vleck's correction: the input's correlation coefficient for each of the output's. */
gaussline_result gaussline_model_input_correlation(const gaussline_model* model,
                                                   const gaussline_device* device, const double* of_output,
                                                   double* of_input, size_t count);

/** For IQ, the power in the two neighbouring channels, relative to that in the one centred on 0. */
gaussline_result gaussline_prediction_adjacent_power(const gaussline_prediction* prediction, double bandwidth,
                                                     double spacing, double* lower_db, double* upper_db);
void gaussline_prediction_destroy(const gaussline_prediction* prediction);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
