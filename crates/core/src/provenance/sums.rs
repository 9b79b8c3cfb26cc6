//! Works out the sums that a model asks for, so that it never states a figure of its own.

const LONGEST: usize = 300;
/// Far below what a double can hold, so that 0.1 + 0.2 is 0.3.
const MOST_DECIMALS: usize = 8;
const LARGEST: f64 = 1e13;

/// The figures in a sum such as `round(40.5 * (1 + 0.2), 2)`, less the counts of decimals, and its result.
pub(super) fn work_out(sum: &str) -> Option<(Vec<&str>, String)> {
    let mut reading =
        Reading { rest: Some(sum).filter(|sum| sum.len() <= LONGEST)?, figures: Vec::new(), decimals: None };
    let result = reading.sum().filter(|result| result.abs() < LARGEST && reading.rest.trim().is_empty())?;
    let text = match reading.decimals {
        Some(decimals) => format!("{result:.decimals$}"),
        None => format!("{result:.MOST_DECIMALS$}").trim_end_matches('0').trim_end_matches('.').to_owned(),
    };
    Some((reading.figures, text))
}

struct Reading<'a> {
    rest: &'a str,
    figures: Vec<&'a str>,
    /// Set while the last thing worked out is a rounding.
    decimals: Option<usize>,
}

impl<'a> Reading<'a> {
    fn takes(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Option<f64> {
        let mut sum = self.product()?;
        while let Some(sign) = ["+", "-"].into_iter().find(|sign| self.takes(sign)) {
            sum += self.product()? * if sign == "+" { 1.0 } else { -1.0 };
            self.decimals = None;
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<f64> {
        let mut product = self.operand()?;
        while let Some(sign) = ["*", "/"].into_iter().find(|sign| self.takes(sign)) {
            product = if sign == "*" { product * self.operand()? } else { product / self.operand()? };
            self.decimals = None;
        }
        Some(product)
    }

    fn operand(&mut self) -> Option<f64> {
        if self.takes("-") {
            return Some(-self.operand()?);
        }
        if self.takes("(") {
            return self.sum().filter(|_| self.takes(")"));
        }
        if let Some(function) = ["min(", "max("].into_iter().find(|function| self.takes(function)) {
            let one = self.sum().filter(|_| self.takes(","))?;
            let other = self.sum().filter(|_| self.takes(")"))?;
            self.decimals = None;
            return Some(if function == "min(" { one.min(other) } else { one.max(other) });
        }
        if self.takes("round(") {
            let inner = self.sum().filter(|_| self.takes(","))?;
            let decimals =
                self.figure().parse().ok().filter(|own| *own <= MOST_DECIMALS / 2 && self.takes(")"))?;
            self.decimals = Some(decimals);
            // Halves go away from zero as on paper, though a double may hold 1.005 as a little less.
            let scale = 10f64.powi(decimals as i32);
            return Some(format!("{:.6}", inner * scale).parse::<f64>().ok()?.round() / scale);
        }
        let figure = self.figure();
        self.figures.push(figure);
        figure.parse().ok()
    }

    fn figure(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let length =
            rest.len() - rest.trim_start_matches(|own: char| own.is_ascii_digit() || own == '.').len();
        self.rest = &rest[length..];
        &rest[..length]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn sums_come_out_as_on_paper() {
        let cases = [
            ("0.1 + 0.2", "0.3"),
            ("40 + 25 * 2", "90"),
            ("round(1.005, 2)", "1.01"),
            ("round(10 * (1 + 5 / 100), 2)", "10.50"),
            ("5 - -2", "7"),
            ("max(0, min(12, 30) - 20)", "0"),
        ];
        for (sum, result) in cases {
            assert_eq!(work_out(sum).unwrap().1, result);
        }
        assert_eq!(work_out("round(7 / 2.5, 1)").unwrap().0, ["7", "2.5"]);
        assert_eq!(["1 / 0", "2 +", "(2", "1,5", "1e9"].map(work_out), [const { None }; 5]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whole_numbers_are_exact(a in 0..99_999i64, b in 0..99_999i64, c in 0..999i64) {
            prop_assert_eq!(work_out(&format!("({a} - {b}) * {c} + 1")).unwrap().1, ((a - b) * c + 1).to_string());
        }

        #[test]
        fn any_text_gives_a_figure_or_nothing(text in "([-+*/(),. 0-9é]|round\\(){0,30}") {
            prop_assert!(work_out(&text).is_none_or(|(_, result)| result.parse::<f64>().is_ok()));
        }
    }
}
