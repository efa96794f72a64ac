// The C interface that the `bridgestan` Python client calls, plus three entry points that take a
// whole array of points. It is compiled together with one program's `model.hpp`.

// Each thread gets its own autodiff tape. STAN_THREADS is on for this header alone: elsewhere it
// would make reduce_sum and map_rect need the TBB library, which we do not link.
#define STAN_THREADS
#include <stan/math/rev/core/autodiffstackstorage.hpp>
#undef STAN_THREADS

// Two more headers need TBB. One gives tapes to TBB's threads, of which there are none. The other
// times `profile` blocks, which here just run.
#define STAN_MATH_REV_CORE_INIT_CHAINABLESTACK_HPP
#define STAN_MATH_REV_CORE_PROFILING_HPP
#include <string>
namespace stan::math {
struct profile_map {};
template <typename T>
struct profile {
  profile(const std::string&, profile_map&) {}
};
}  // namespace stan::math

#include "model.hpp"

#include <stan/io/chained_var_context.hpp>
#include <stan/io/json/json_data.hpp>
#include <stan/io/random_var_context.hpp>
#include <stan/math/rev/functor/finite_diff_hessian_auto.hpp>
#include <stan/math/rev/functor/finite_diff_hessian_times_vector_auto.hpp>
#include <stan/version.hpp>

#include <atomic>
#include <cstring>
#include <memory>

namespace {

using Vector = Eigen::VectorXd;
using Model = stan::model::model_base;
using PrintCallback = void (*)(const char*, int);

std::atomic<PrintCallback> print_callback{nullptr};

// Collects what a program prints, and hands it on when the call ends.
struct Printer : std::ostringstream {
  ~Printer() {
    const std::string text = str();
    if (text.empty()) return;
    if (PrintCallback callback = print_callback) {
      callback(text.data(), static_cast<int>(text.size()));
    } else {
      std::cout << text;
    }
  }
};

// Runs one call with this thread's tape, turning an exception into a status and a message.
template <typename Call>
int guarded(char** error, Call call) {
  thread_local stan::math::ChainableStack tape;
  try {
    Printer printer;
    call(&printer);
    return 0;
  } catch (const std::exception& exception) {
    if (error) *error = strdup(exception.what());
    return -1;
  }
}

stan::json::json_data parse_json(const char* json) {
  std::istringstream text(json && *json ? json : "{}");
  return stan::json::json_data(text);
}

std::string joined(const std::vector<std::string>& items, const char* separator) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : separator) + item;
  return text;
}

Vector read(const double* values, size_t size) { return Eigen::Map<const Vector>(values, size); }

template <typename Matrix>
void write(const Matrix& values, double* out) {
  std::copy_n(values.data(), values.size(), out);
}

template <typename T>
T log_density(const Model& model, bool propto, bool jacobian, Eigen::Matrix<T, -1, 1> point,
              std::ostream* out) {
  if (propto) {
    return jacobian ? model.log_prob_propto_jacobian(point, out)
                    : model.log_prob_propto(point, out);
  }
  return jacobian ? model.log_prob_jacobian(point, out) : model.log_prob(point, out);
}

// The log density as a function that Stan's derivative routines accept.
struct Differentiable {
  const Model& model;
  bool propto, jacobian;
  std::ostream* out;
  stan::math::var operator()(const Eigen::Matrix<stan::math::var, -1, 1>& point) const {
    return log_density(model, propto, jacobian, point, out);
  }
  double operator()(const Vector& point) const {
    if (!propto) return log_density(model, false, jacobian, point, out);
    // With doubles Stan would take every term for a constant and drop it.
    stan::math::nested_rev_autodiff scope;
    return log_density<stan::math::var>(model, true, jacobian, point, out).val();
  }
};

}  // namespace

struct bs_model {
  std::unique_ptr<Model> stan;
  std::string name, info, unconstrained_names;
  std::string names[2][2];  // by [transformed parameters][generated quantities]
  int sizes[2][2];
  size_t dimension;
};

#pragma GCC visibility push(default)
extern "C" {

int bs_major_version = 2, bs_minor_version = 9, bs_patch_version = 0;

bs_model* bs_model_construct(const char* json, unsigned int seed, char** error) {
  auto model = std::make_unique<bs_model>();
  const int failed = guarded(error, [&](std::ostream* out) {
    stan::json::json_data data = parse_json(json);
    model->stan.reset(&new_model(data, seed, out));
    model->name = model->stan->model_name();
    model->dimension = model->stan->num_params_r();
    model->info = "Stan version: " + stan::MAJOR_VERSION + "." + stan::MINOR_VERSION + "." +
                  stan::PATCH_VERSION + "\n" + joined(model->stan->model_compile_info(), "\n");
    std::vector<std::string> names;
    model->stan->unconstrained_param_names(names, false, false);
    model->unconstrained_names = joined(names, ",");
    for (bool tp : {false, true}) {
      for (bool gq : {false, true}) {
        names.clear();
        model->stan->constrained_param_names(names, tp, gq);
        model->names[tp][gq] = joined(names, ",");
        model->sizes[tp][gq] = names.size();
      }
    }
  });
  return failed ? nullptr : model.release();
}

void bs_model_destruct(bs_model* model) { delete model; }
void bs_free_error_msg(char* message) { free(message); }

int bs_set_print_callback(PrintCallback callback, char**) {
  print_callback = callback;
  return 0;
}

stan::rng_t* bs_rng_construct(unsigned int seed, char**) {
  return new stan::rng_t(stan::services::util::create_rng(seed, 0));
}
void bs_rng_destruct(stan::rng_t* rng) { delete rng; }

const char* bs_name(const bs_model* model) { return model->name.c_str(); }
const char* bs_model_info(const bs_model* model) { return model->info.c_str(); }
int bs_param_num(const bs_model* model, bool tp, bool gq) { return model->sizes[tp][gq]; }
int bs_param_unc_num(const bs_model* model) { return model->dimension; }
const char* bs_param_unc_names(const bs_model* model) { return model->unconstrained_names.c_str(); }
const char* bs_param_names(const bs_model* model, bool tp, bool gq) {
  return model->names[tp][gq].c_str();
}

int bs_param_constrain(const bs_model* model, bool tp, bool gq, const double* point,
                       double* values, stan::rng_t* rng, char** error) {
  return guarded(error, [&](std::ostream* out) {
    if (gq && !rng) throw std::invalid_argument("generated quantities need a random generator");
    stan::rng_t unused;
    Vector unconstrained = read(point, model->dimension), constrained;
    model->stan->write_array(rng ? *rng : unused, unconstrained, constrained, tp, gq, out);
    write(constrained, values);
  });
}

int bs_param_unconstrain(const bs_model* model, const double* values, double* point, char** error) {
  return guarded(error, [&](std::ostream* out) {
    Vector unconstrained;
    model->stan->unconstrain_array(read(values, model->sizes[0][0]), unconstrained, out);
    write(unconstrained, point);
  });
}

int bs_param_unconstrain_json(const bs_model* model, const char* json, double* point,
                              char** error) {
  return guarded(error, [&](std::ostream* out) {
    Vector unconstrained;
    model->stan->transform_inits(parse_json(json), unconstrained, out);
    write(unconstrained, point);
  });
}

int bs_param_initialize(const bs_model* model, const char* json, stan::rng_t* rng, double radius,
                        int max_tries, bool jacobian, double* point, char** error) {
  return guarded(error, [&](std::ostream* out) {
    const stan::json::json_data given = parse_json(json);
    std::string failure = "the log density or its gradient is not finite";
    for (int attempt = 0; attempt < max_tries; ++attempt) {
      try {
        stan::io::random_var_context random(*model->stan, *rng, radius, radius == 0);
        Vector candidate, gradient;
        double value;
        model->stan->transform_inits(stan::io::chained_var_context(given, random), candidate, out);
        stan::math::gradient(Differentiable{*model->stan, false, jacobian, out}, candidate, value,
                             gradient);
        if (std::isfinite(value) && gradient.allFinite()) return write(candidate, point);
      } catch (const std::domain_error& exception) {
        failure = exception.what();
      }
    }
    throw std::domain_error("Initialization failed: " + failure);
  });
}

int bs_log_density_gradient(const bs_model* model, bool propto, bool jacobian, const double* point,
                            double* value, double* gradient, char** error) {
  return guarded(error, [&](std::ostream* out) {
    Vector result;
    stan::math::gradient(Differentiable{*model->stan, propto, jacobian, out},
                         read(point, model->dimension), *value, result);
    write(result, gradient);
  });
}

int bs_log_density(const bs_model* model, bool propto, bool jacobian, const double* point,
                   double* value, char** error) {
  return guarded(error, [&](std::ostream* out) {
    *value = Differentiable{*model->stan, propto, jacobian, out}(read(point, model->dimension));
  });
}

int bs_log_density_hessian(const bs_model* model, bool propto, bool jacobian, const double* point,
                           double* value, double* gradient, double* hessian, char** error) {
  return guarded(error, [&](std::ostream* out) {
    Vector first;
    Eigen::MatrixXd second;
    stan::math::internal::finite_diff_hessian_auto(
        Differentiable{*model->stan, propto, jacobian, out}, read(point, model->dimension), *value,
        first, second);
    write(first, gradient);
    write(second, hessian);
  });
}

int bs_log_density_hessian_vector_product(const bs_model* model, bool propto, bool jacobian,
                                          const double* point, const double* vector, double* value,
                                          double* product, char** error) {
  return guarded(error, [&](std::ostream* out) {
    Vector result;
    stan::math::internal::finite_diff_hessian_times_vector_auto(
        Differentiable{*model->stan, propto, jacobian, out}, read(point, model->dimension),
        read(vector, model->dimension), *value, result);
    write(result, product);
  });
}

// The array entry points take one point per row. A row that Stan rejects keeps what its output held.

void bayescheck_log_densities(const bs_model* model, size_t rows, const double* points,
                              double* values) {
  guarded(nullptr, [&](std::ostream* out) {
    Vector point(model->dimension);
    for (size_t row = 0; row < rows; ++row) {
      std::copy_n(points + row * model->dimension, model->dimension, point.data());
      if (point.hasNaN()) continue;  // far cheaper than the exception that Stan would throw
      try {
        values[row] = model->stan->log_prob_jacobian(point, out);
      } catch (const std::exception&) {
      }
    }
  });
}

void bayescheck_constrain(const bs_model* model, size_t rows, const double* points, double* values,
                          bool tp, bool gq, stan::rng_t* rng) {
  guarded(nullptr, [&](std::ostream* out) {
    Vector point(model->dimension), constrained;
    for (size_t row = 0; row < rows; ++row) {
      std::copy_n(points + row * model->dimension, model->dimension, point.data());
      try {
        model->stan->write_array(*rng, point, constrained, tp, gq, out);
        write(constrained, values + row * model->sizes[tp][gq]);
      } catch (const std::exception&) {
      }
    }
  });
}

void bayescheck_unconstrain(const bs_model* model, size_t rows, const double* values,
                            double* points) {
  for (size_t row = 0; row < rows; ++row) {
    bs_param_unconstrain(model, values + row * model->sizes[0][0], points + row * model->dimension,
                         nullptr);
  }
}

}  // extern "C"
#pragma GCC visibility pop
