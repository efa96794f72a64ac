# What session.py needs on R's side.

attempt <- function(name, arguments) {
  # An embedded R would hold warnings back until Python exits.
  show <- function(condition) {
    message("R warns: ", conditionMessage(condition))
    tryInvokeRestart("muffleWarning")
  }
  tryCatch(
    list(value = withCallingHandlers(do.call(name, arguments), warning = show)),
    error = function(condition) list(error = conditionMessage(condition))
  )
}

package_versions <- function(packages) {
  version_of <- function(package) {
    if (!nzchar(system.file(package = package))) return(NA_character_)
    utils::packageDescription(package)$Version
  }
  c(R = as.character(getRversion()), vapply(packages, version_of, ""))
}
