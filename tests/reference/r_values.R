# Writes r_dist.csv and r_dune.csv. Run it in this folder: Rscript r_values.R
x <- read.csv("gappy_table.csv")
metrics <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
found <- sapply(metrics, function(metric) c(dist(x, metric, p = 3)))
write.csv(cbind(found, standardized = c(dist(scale(x)))), "r_dist.csv", row.names = FALSE)

dune <- read.csv("../../data/dune.csv", row.names = 1)
found <- cbind(braycurtis = c(vegan::vegdist(dune)), correlation = c(as.dist(1 - cor(t(dune)))))
write.csv(round(found, 10), "r_dune.csv", row.names = FALSE)
