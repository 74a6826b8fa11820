# Learns with bnlearn. Prints the seconds for reading and for learning, then each arc.
suppressMessages(library(bnlearn))
arguments <- commandArgs(trailingOnly = TRUE)
now <- function() as.numeric(Sys.time())
start <- now()
rows <- read.csv(arguments[2], colClasses = "factor", check.names = FALSE, na.strings = "")
read <- now()
# bnlearn refuses a column with one level.
rows <- rows[vapply(rows, nlevels, 1L) > 1]
graph <- suppressWarnings(switch(arguments[1],
  hc = hc(rows, score = "bic"),
  rhpc = hpc(rows, test = "mi-adf"),
  tabu = tabu(rows, score = "bic"),
  `tabu-bde` = tabu(rows, score = "bde", iss = 10, prior = "vsp"),
  bootstrap = averaged.network(boot.strength(rows, R = 200, algorithm = "hpc", algorithm.args = list(test = "mi-adf")), threshold = 0.25)
))
cat(read - start, now() - read, "\n")
write.csv(arcs(graph), row.names = FALSE)
