# Writes the files beside it. Run from this folder; last run with R 4.
score <- c(0.52, 1.25, NA, 2.1)
labelled <- function(x, ..., class = NULL) {
  structure(x, ..., class = c(class, "haven_labelled", "vctrs_vctr", "double"))
}
frame <- data.frame(
  score = score,
  count = c(3L, NA, 5L, 6L),
  passed = c(TRUE, NA, FALSE, TRUE),
  dose = factor(c(10, 5, NA, 20)),
  group = factor(c("b", "Größe", "b", NA), levels = c("Größe", "b")),
  grade = factor(c("lo", "hi", "lo", "hi"), levels = c("lo", "hi"), ordered = TRUE),
  typed = c("1.5", "2", NA, " 3 "),
  day = as.Date("2024-01-01") + c(0, 1, NA, 3),
  moment = as.POSIXct("2024-01-01", tz = "UTC") + 1:4
)
frame$scaled <- scale(score, center = FALSE, scale = 0.5)
frame <- unclass(frame)
frame$agree <- labelled(c(1, 5, 9, -1),
  labels = c(No = 1, Yes = 5), na_values = 9, na_range = c(-9, -1), class = "haven_labelled_spss"
)
bits <- writeBin(c(1L, 0L, 2L, 0L, 0L, NA, 4L, 0L), raw(), endian = "little")
frame$big <- structure(readBin(bits, "double", 4, endian = "little"), class = "integer64")
frame$nested <- list(1, 2:3, "a", NULL)
class(frame) <- c("tbl_df", "tbl", "data.frame")
saveRDS(frame, "frame.rds")
saveRDS(c(a = 0.52, b = 1.25), "vector.rds")
saveRDS(cbind(id = 1:4, score = score), "matrix.rds")
saveRDS(function(x) x + 1, "function.rds")
first <- data.frame(score = score)
second <- data.frame(score = 2 * score, rt = 1:4)
helper <- function(x) x + 1
fit <- lm(score ~ rt, second)
save(first, helper, fit, second, file = "workspace.RData")
write.csv(second, "write-csv.csv")
write.csv2(second, "write-csv2.csv")
write.table(second, "write-table.txt")
write.table(second, "write-table-tabs.txt", sep = "\t", quote = FALSE)
