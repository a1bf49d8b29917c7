pub fn add(a: &[f64], b: &mut [f64], n: usize) {
    for i in 0..n {
        for j in 0..n {
            b[i * n + j] += a[j];
        }
    }
}
