# Learns with bnlearn on columns of any type. Prints the seconds for reading and for learning, then each arc.
suppressMessages(library(bnlearn))
arguments <- commandArgs(trailingOnly = TRUE)
now <- function() as.numeric(Sys.time())

# The default scores refuse gaps, so a factor's become its mode and a number's its median.
prepare <- function(column) {
  known <- column[!is.na(column)]
  if (is.character(column) || length(unique(known)) <= 10) {
    column <- factor(column)
    column[is.na(column)] <- names(which.max(table(column)))
  } else {
    column <- as.numeric(column)
    column[is.na(column)] <- median(known)
  }
  column
}

start <- now()
if (arguments[2] == "categories") {
  rows <- read.csv(arguments[3], colClasses = "factor", check.names = FALSE, na.strings = "")
} else {
  rows <- read.csv(arguments[3], check.names = FALSE, na.strings = "")
  rows[] <- lapply(rows, prepare)
}
read <- now()
# bnlearn refuses a column with one level.
rows <- rows[vapply(rows, nlevels, 1L) != 1]
# Otherwise the types of the columns choose the score and the test: bic-g or bic-cg, and cor or mi-cg.
test <- if (arguments[2] == "categories") "mi-adf"
graph <- suppressWarnings(switch(arguments[1],
  hc = hc(rows),
  rhpc = hpc(rows, test = test),
  tabu = tabu(rows),
  `tabu-bde` = tabu(rows, score = "bde", iss = 10, prior = "vsp"),
  bootstrap = averaged.network(boot.strength(rows, R = 200, algorithm = "hpc", algorithm.args = list(test = test)), threshold = 0.25)
))
cat(read - start, now() - read, "\n")
write.csv(arcs(graph), row.names = FALSE)
