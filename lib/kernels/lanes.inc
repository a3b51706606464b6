// Vector types and elementary functions for the other kernels.

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kPadding>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;

constexpr FloatTag kFloats;
constexpr IntTag kInts;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);
constexpr float kInfinity = std::numeric_limits<float>::infinity();

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, kFloats, to); }
HWY_INLINE float total(Floats values) { return hn::GetLane(hn::SumOfLanes(kFloats, values)); }
HWY_INLINE float lowest(Floats values) { return hn::GetLane(hn::MinOfLanes(kFloats, values)); }
HWY_INLINE float highest(Floats values) { return hn::GetLane(hn::MaxOfLanes(kFloats, values)); }
HWY_INLINE auto finite(Floats values) { return hn::Abs(values) < all(kInfinity); }

/// Coefficients from the constant term up.
template <class... Higher>
HWY_INLINE Floats polynomial(Floats x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return all(constant);
  } else {
    return hn::MulAdd(polynomial(x, higher...), x, all(constant));
  }
}

/// For positive x, within 1.1e-5. The polynomial is exact at both ends of an octave, so there are no steps.
HWY_INLINE Floats logarithm(Floats x) {
  const Ints bits = hn::BitCast(kInts, x);
  const Floats one = all(1);
  const Floats mantissa = hn::Or(hn::BitCast(kFloats, hn::And(bits, hn::Set(kInts, 0x007FFFFF))), one) - one;
  // Read as a number, a float's bits are exponent + mantissa.
  const Floats chord = hn::ConvertTo(kFloats, bits - hn::BitCast(kInts, one));
  const Floats bow = hn::NegMulAdd(mantissa, mantissa, mantissa) *
                     polynomial(mantissa, 0.306313544F, -0.18519461F, 0.102881434F, -0.0312948893F);
  return hn::MulAdd(chord, all(0.69314718F / (1 << 23)), bow);
}
