//! Reads arrays of floats from a safetensors file: a length, a JSON index, then the data.

use ndarray::{Array, ArrayD, Dimension};
use serde::Deserialize;
use serde_json::Value;

pub(crate) struct Weights<'a> {
    index: Value,
    data: &'a [u8],
}

#[derive(Deserialize)]
struct Entry {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: (usize, usize),
}

impl<'a> Weights<'a> {
    pub fn parse(file: &'a [u8]) -> Option<Self> {
        let (length, rest) = file.split_first_chunk()?;
        let (index, data) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        Some(Self { index: serde_json::from_slice(index).ok()?, data })
    }

    pub fn has(&self, name: &str) -> bool {
        self.index.get(name).is_some()
    }

    pub fn array<D: Dimension>(&self, name: &str) -> Option<Array<f32, D>> {
        let entry = Entry::deserialize(self.index.get(name)?).ok()?;
        let bytes = self.data.get(entry.data_offsets.0..entry.data_offsets.1)?;
        let numbers = match entry.dtype.as_str() {
            "F32" => bytes.as_chunks().0.iter().map(|whole| f32::from_le_bytes(*whole)).collect(),
            // The upper half of an F32.
            "BF16" => bytes
                .as_chunks()
                .0
                .iter()
                .map(|[low, high]| f32::from_le_bytes([0, 0, *low, *high]))
                .collect(),
            _ => return None,
        };
        ArrayD::from_shape_vec(entry.shape, numbers).ok()?.into_dimensionality().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::Ix2;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn an_array_is_read_only_if_the_file_holds_all_of_it(
            rows in 1..4_usize,
            claimed_rows in 1..4_usize,
            lost in prop_oneof![Just(0), 0..70_usize],
        ) {
            let numbers: Vec<f32> = (0..rows * 2).map(|number| number as f32 - 1.5).collect();
            let entry = json!({ "dtype": "F32", "shape": [claimed_rows, 2], "data_offsets": [0, rows * 8] });
            let index = json!({ "w": entry }).to_string();
            let mut file = [&(index.len() as u64).to_le_bytes(), index.as_bytes()].concat();
            file.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
            file.truncate(file.len().saturating_sub(lost));

            let read = Weights::parse(&file).and_then(|weights| weights.array::<Ix2>("w"));
            let expected = (lost == 0 && claimed_rows == rows).then_some(numbers);
            prop_assert_eq!(read.map(|array| array.into_iter().collect::<Vec<_>>()), expected);
        }
    }
}
