# Writes r_files.txt: base_square.csv in the forms that R prints and saves. Run it in this folder.
base <- as.matrix(read.csv("base_square.csv", row.names = 1))
labels <- list(
  plain = rownames(base),
  long = paste0(strrep("Llanfairpwll_", 3), rownames(base)),
  spaced = c("New York", "Rio de Janeiro", "7 Oaks", "Site 1", "Site 2"),
  numeric = c("10", "25", "3", "007", "1.10"),
  odd = c("NA", "1a", "site-2", "Smith, J.", "a;b"),
  none = NULL
)
forms <- expression(
  print(d), print(d, diag = TRUE), print(d, upper = TRUE), print(d, diag = TRUE, upper = TRUE),
  print(m), write.csv(m), write.csv2(m), write.table(m), write.table(m, sep = "\t", quote = FALSE),
  write.table(m, sep = "\t", col.names = NA), write.table(m, col.names = FALSE),
  write.csv(data.frame(m)), write.csv(as.data.frame(as.table(m))),
  write.table(as.data.frame(as.table(m)), row.names = FALSE)
)
sink("r_files.txt")
for (kind in names(labels)) {
  m <- base / 4
  dimnames(m) <- list(labels[[kind]], labels[[kind]])
  d <- as.dist(m)
  for (form in forms) {
    cat("====", kind, deparse(form), "\n")
    eval(form)
  }
  options(width = 24)
  for (form in forms[c(1, 3, 5)]) {
    cat("====", kind, "wrapped", deparse(form), "\n")
    eval(form)
  }
  options(width = 80)
}
sink()
