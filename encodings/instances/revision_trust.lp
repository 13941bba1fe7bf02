% Balanced feedback meets a data rule, a heavier explanation and a lighter one.
setting(s2).
conflict(f,(row; heavy; light)).
data(row).
weight(f,5). weight(heavy,9). weight(light,2).
