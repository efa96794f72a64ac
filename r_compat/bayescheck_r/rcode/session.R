# What session.py needs on R's side.

attempt <- function(name, arguments) {
  tryCatch(
    list(value = do.call(name, arguments)),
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
