# Runs bnlearn's tabu on columns of any type. Prints the seconds for reading and for learning, then each arc.
suppressMessages(library(bnlearn))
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
rows <- read.csv(commandArgs(trailingOnly = TRUE)[1], check.names = FALSE, na.strings = "")
rows[] <- lapply(rows, prepare)
# bnlearn refuses a column with one level.
rows <- rows[vapply(rows, nlevels, 1L) != 1]
read <- now()
# The types of the columns choose the score: bic, bic-g or bic-cg.
graph <- suppressWarnings(tabu(rows))
cat(read - start, now() - read, "\n")
write.csv(arcs(graph), row.names = FALSE)
