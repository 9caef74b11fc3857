#pragma once

#include <array>

// What the elementary functions of every back end are made of: split constants, and the
// coefficients of polynomials, lowest degree first.
namespace weft::detail::series {

template <class ForFloat, class ForDouble>
struct ByWidth {
  constexpr ByWidth(ForFloat narrow, ForDouble wide) : for_float(narrow), for_double(wide) {}

  ForFloat for_float;
  ForDouble for_double;
};

// ln 2 in two parts. The first is short enough that its product with any exponent is exact.
inline constexpr ByWidth kLn2Hi(0x1.62e4p-1, 0x1.62e42fefa3p-1);
inline constexpr ByWidth kLn2Lo(0x1.7f7d1cp-20, 0x1.3de6af278ece6p-42);

// log10(2) likewise, so that powers of ten give integers.
inline constexpr ByWidth kLog10Of2Hi(0x1.344p-2, 0x1.34413509f7p-2);
inline constexpr ByWidth kLog10Of2Lo(0x1.3509f8p-18, 0x1.3fde623e2566bp-43);

// e^x and 2^x overflow, or vanish, well before |x| reaches this.
inline constexpr ByWidth kExpLimit(160.0, 1200.0);

// erf rounds to 1 from here on.
inline constexpr ByWidth kErfSaturation(4.0, 6.0);

// (e^r - 1 - r) / r^2 for |r| <= 0.347.
inline constexpr ByWidth kExpSeries(
    std::array{0.49999997f, 0.16666548f, 0.041667346f, 0.008366781f, 0.0013860886f},
    std::array{0.5000000000000006, 0.166666666666667, 0.04166666666657801, 0.008333333333272058,
               0.0013888888930802031, 0.00019841270014357023, 2.4801506559620824e-05,
               2.7557143790314214e-06, 2.7625409970501993e-07, 2.5131205799534272e-08});

// The same for |r| <= 0.35, one degree finer.
inline constexpr ByWidth kFineExpSeries(std::array{0.5f, 0.16666666f, 0.041666456f, 0.008333549f,
                                                   0.0013935901f, 0.00019761566f},
                                        std::array{0.5, 0.16666666666666682, 0.041666666666666394,
                                                   0.008333333333317282, 0.0013888888889039153,
                                                   0.00019841269896593973, 2.4801587021784858e-05,
                                                   2.7557234083311322e-06, 2.7557522642347484e-07,
                                                   2.511245390139593e-08, 2.084154089195956e-09});

// (2 atanh(s) - 2 s) / s^3 as a function of s^2, for |s| <= 0.1716.
inline constexpr ByWidth kLogSeries(std::array{0.66666776f, 0.39977583f, 0.29870877f},
                                    std::array{0.6666666666666734, 0.3999999999941659,
                                               0.2857142874206933, 0.22222198597540982,
                                               0.1818356340554145, 0.15314066736741408,
                                               0.14795851250848407});

// (2 atanh(s) - 2 s - 2/3 s^3) / s^5, likewise.
inline constexpr ByWidth kFineLogSeries(std::array{0.40000153f, 0.2854709f, 0.23419574f},
                                        std::array{0.40000000000002256, 0.28571428570099644,
                                                   0.22222222519904666, 0.181817843691348,
                                                   0.15386757222982747, 0.132568205610936,
                                                   0.13196300375683712});

// (sin(r) - r) / r^3 as a function of r^2, for |r| <= 0.83 (float, whose 2 / pi is coarse enough
// to misjudge the quadrant) or 0.786 (double).
inline constexpr ByWidth kSinSeries(std::array{-0.1666665f, 0.008331838f, -0.0001947335f},
                                    std::array{-0.1666666666666663, 0.00833333333332184,
                                               -0.00019841269829358495, 2.755731353849487e-06,
                                               -2.505073438492125e-08, 1.589543293912002e-10});

// (cos(r) - 1) / r^2, likewise.
inline constexpr ByWidth kCosSeries(std::array{-0.5f, 0.041666638f, -0.0013886951f, 2.4392224e-05f},
                                    std::array{-0.5, 0.041666666666666595, -0.0013888888888873318,
                                               2.4801587288976773e-05, -2.7557314207451903e-07,
                                               2.087570384517192e-09, -1.1358658237754258e-11});

// (asin(s) - s) / s^3 as a function of s^2, for |s| <= 1/2.
inline constexpr ByWidth kAsinSeries(
    std::array{0.16666754f, 0.07495254f, 0.045475762f, 0.024153098f, 0.042210903f},
    std::array{0.16666666666665383, 0.07500000000342916, 0.04464285682358692, 0.03038195932681802,
               0.02237175363394358, 0.01735976937474284, 0.013884616143773953, 0.012173159989927594,
               0.006511382446813939, 0.019572423982777722, -0.01629169522492965,
               0.031957299757814785});

// (atan(t) - t) / t^3 as a function of t^2, for |t| <= 1.
inline constexpr ByWidth kAtanSeries(
    std::array{-0.33333153f, 0.19993767f, -0.14211008f, 0.10665822f, -0.07551839f, 0.043207604f,
               -0.016365409f, 0.002920085f},
    std::array{-0.3333333333333307,     0.19999999999951756,    -0.14285714282588588,
               0.11111111007357419,     -0.09090907008072249,   0.0769227989206438,
               -0.06666404448416324,    0.05880529951766275,    -0.05253527390115541,
               0.04722350304534317,     -0.04219248285321409,   0.03664324683796088,
               -0.029905868659035533,   0.02198720356185739,    -0.013902670932052717,
               0.007197930451520439,    -0.0028856207889972644, 0.0008315590927692352,
               -0.00015221003122197223, 1.3229786378209637e-05});

// (r coth(r) - 1) / r^2 as a function of r^2, for |r| <= 0.1734.
inline constexpr ByWidth kCothSeries(std::array{0.3333325f, -0.022133688f},
                                     std::array{0.33333333333333204, -0.02222222222161086,
                                                0.002116402022672094, -0.00021163393923732265,
                                                2.1187113807850414e-05});

// -log(erfc(a)) / a - 1 for 0 <= a <= kErfSaturation.
inline constexpr ByWidth kErfSeries(
    std::array{0.12837917f, 0.63661957f, 0.1027763f, -0.019147776f, -0.00016961055f, 0.0016757953f,
               -0.0006374321f, 0.00011888095f, -9.390144e-06f},
    std::array{0.1283791670955125,      0.6366197723676105,      0.10277260330010017,
               -0.01912844696373782,    -0.00020919522393841658, 0.0016962104920012913,
               -0.0005901466596337928,  2.595476544994612e-05,   6.429094649952227e-05,
               -2.9325034637344267e-05, 2.797702240517873e-06,   3.5629245637919564e-06,
               -2.4284713296459806e-06, 8.529252212985226e-07,   -1.7372097268122495e-07,
               8.232223886762385e-09,   7.823135652658196e-09,   -3.162322071227951e-09,
               6.826658496255056e-10,   -9.567781560644395e-11,  8.737760921664991e-12,
               -4.763610627569519e-13,  1.1821180129537645e-14});

// cbrt(1 + f) for -0.293 <= f <= 0.415, to over a third of the type's precision.
inline constexpr ByWidth kCbrtSeries(std::array{0.99989086f, 0.33890948f, -0.10756364f},
                                     std::array{0.9999998763969261, 0.3333356421075802,
                                                -0.11108605129072112, 0.06158535101625208,
                                                -0.04184229021603234, 0.03318125739920681,
                                                -0.01988398958084361});

// The parabola through cbrt(2^k) at k = -1, 0 and 1.
inline constexpr ByWidth kCbrtOfPowerSeries(std::array{1.0f, 0.23311026f, 0.026810788f},
                                            std::array{1.0, 0.2331102619553867,
                                                       0.02681078793948645});

}  // namespace weft::detail::series
