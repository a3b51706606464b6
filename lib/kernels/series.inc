// Loops along one channel.

std::size_t centre(const float* x, float origin, float* y, std::size_t count) {
  std::size_t missing = 0;
  for (std::size_t t = 0; t < count; t += kLanes) {
    const Floats difference = load(x + t) - all(origin);
    const auto present = finite(difference);
    store(hn::IfThenElseZero(present, difference), y + t);
    if (HWY_UNLIKELY(!hn::AllTrue(kFloats, present))) {
      missing +=
          hn::CountTrue(kFloats, hn::AndNot(present, hn::FirstN(kFloats, std::min(kLanes, count - t))));
    }
  }
  return missing;
}

Deviations deviations(const float* x, float origin, std::size_t count) {
  Floats least = all(kInfinity);
  Floats most = all(-kInfinity);
  Floats sum = all(0);
  std::size_t t = 0;
  for (; t + kLanes <= count; t += kLanes) {
    const Floats difference = load(x + t) - all(origin);
    least = hn::Min(least, difference);
    most = hn::Max(most, difference);
    sum += difference;
  }
  Deviations result{lowest(least), highest(most), total(sum)};
  for (; t < count; ++t) {
    const float difference = x[t] - origin;
    result = {std::min(result.least, difference), std::max(result.most, difference), result.sum + difference};
  }
  return result;
}

void lag_products(const float* now, const float* past, std::size_t count, Taps& sums) {
  constexpr std::size_t kTile = 8;
  for (std::size_t first = 0; first < sums.size(); first += kTile) {
    std::array<Floats, kTile> running{};
    for (Floats& sum : running) sum = all(0);
    for (std::size_t t = 0; t < count; t += kLanes) {
      const Floats sample = load(now + t);
      HWY_UNROLL(8)
      for (std::size_t k = 0; k < kTile; ++k)
        running[k] = hn::MulAdd(sample, load(past + t - first - k), running[k]);
    }
    HWY_UNROLL(8)
    for (std::size_t k = 0; k < kTile; ++k) sums[first + k] = total(running[k]);
  }
}

void filter(const Taps& taps, std::ptrdiff_t direction, const float* x, float* y, std::size_t count) {
  constexpr std::size_t kTile = 8;
  for (std::size_t t = 0; t < count; t += kTile * kLanes) {
    std::array<Floats, kTile> sums{};
    for (Floats& sum : sums) sum = all(0);
    const float* from = x + t;
    for (const float tap : taps) {
      HWY_UNROLL(8)
      for (std::size_t v = 0; v < kTile; ++v)
        sums[v] = hn::MulAdd(all(tap), load(from + v * kLanes), sums[v]);
      from += direction;
    }
    HWY_UNROLL(8)
    for (std::size_t v = 0; v < kTile; ++v) store(sums[v], y + t + v * kLanes);
  }
}

std::array<float, 4> power_sums(const float* x, std::size_t count) {
  std::array<Floats, 4> sums{all(0), all(0), all(0), all(0)};
  for (std::size_t t = 0; t < count; t += kLanes) {
    const Floats sample = load(x + t);
    const Floats square = sample * sample;
    sums[0] += sample;
    sums[1] += square;
    sums[2] = hn::MulAdd(square, sample, sums[2]);
    sums[3] = hn::MulAdd(square, square, sums[3]);
  }
  return {total(sums[0]), total(sums[1]), total(sums[2]), total(sums[3])};
}

ContrastSums contrast(const float* y, float odd_weight, float even_weight, float* g, std::size_t count) {
  std::array<Floats, 4> sums{all(0), all(0), all(0), all(0)};
  for (std::size_t t = 0; t < count; t += kLanes) {
    const Floats sample = load(y + t);
    const Floats even = all(4) / hn::MulAdd(sample, sample, all(4));
    const Floats odd = sample * even;
    store(hn::MulAdd(odd, all(odd_weight), even * all(even_weight)), g + t);
    sums[0] += odd;
    sums[1] += even;
    sums[2] = hn::MulAdd(even, even, sums[2]);
    sums[3] = hn::MulAdd(even, odd, sums[3]);
  }
  return {total(sums[0]), total(sums[1]), total(sums[2]), total(sums[3])};
}
