# Loads a model file with bnlearn, and prints the log probability of each row of a CSV file.
suppressMessages(library(bnlearn))
arguments <- commandArgs(trailingOnly = TRUE)
read <- switch(tools::file_ext(arguments[1]), bif = read.bif, net = read.net, dsc = read.dsc)
network <- read(arguments[1])
rows <- read.csv(arguments[2], colClasses = "character", check.names = FALSE)
for (name in names(rows)) {
  rows[[name]] <- factor(rows[[name]], levels = dimnames(network[[name]]$prob)[[1]])
}
cat(sprintf("%.17g", logLik(network, rows, by.sample = TRUE)), sep = "\n")
