import metadata from 'libphonenumber-js/min/metadata'
import { Metadata } from 'libphonenumber-js/min'

/** The lengths that a national number can have, by calling code. */
const LENGTHS = new Map(
  Object.entries(metadata.country_calling_codes).map(([code, [country]]) => {
    const plans = new Metadata()
    if (country) plans.selectNumberingPlan(country)
    return [code, plans.numberingPlan?.possibleLengths() ?? []]
  }),
)

const CHINA_MOBILE =
  /(?:(?:\(?(?:\+|00)?86\)?)[ -]?)?1[3-9]\d(?:[ .-]?\d{4}[ .-]?\d{4}|[ -]\d{3}[ -]\d{5})/
const CHINA_LANDLINE =
  /(?:\(0(?:10|2\d|[3-9]\d\d)\) ?|0(?:10|2\d|[3-9]\d\d)[ -])[2-8]\d{2,3}[ -]?\d{4}/
const NORTH_AMERICA =
  /(?:1[ .-]?)?(?:\(\d{3}\)[ -]?\d{3}[ .-]?|\d{3}-\d{3}-|\d{3}\.\d{3}\.|[2-9]\d\d [2-9]\d\d[ -])\d{4}/

/** Shapes that say "phone number" by themselves. */
export const NATIONAL = [CHINA_MOBILE, CHINA_LANDLINE, NORTH_AMERICA]
  .map(({ source }) => source)
  .join('|')

export const INTERNATIONAL = /(?:\(\+\d{1,3}\)|\+[1-9])(?:[ ().-]{0,2}\d){6,16}/.source

/** Shapes that say it too, unless a label calls the number an id. Most start with a trunk zero. */
const LIKELY = new RegExp(
  `^(?:${[
    /0[1-9]([ .-])\d\d(?:\1\d\d){3}|0[1-9]\d{1,2}(?: \d{2,3})(?: \d\d){2}(?! ?\d)/, // France, Belgium, Switzerland
    /(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{0,3}[ -])(?:\d{3,4}[ -]\d{3,4}|\d{6,8})/, // Britain, Germany, Japan, Australia
    /07[1-57-9]\d{8}|0(?:10|2\d)[2-8]\d{7}/, // British mobiles and China's largest cities, unbroken
    /[2-9]\d\d[ -][2-9]\d{6}|[2-9]\d\d[2-9]\d\d-\d{4}/, // North America, with one separator
    /\([1-9]\d\) ?9?\d{4}[ -]\d{4}/, // Brazil
    /8 ?\(\d{3}\) ?\d{3}[ -]\d\d[ -]\d\d|8[ -]9\d\d[ -]\d{3}[ -]\d\d[ -]\d\d/, // Russia
    /[6-9]\d{4} \d{5}$/, // India
  ]
    .map(({ source }) => source)
    .join('|')})(?![.-]?\\d)`,
)
/** What people dial in place of the plus. */
const EXIT_CODE = /^(?:00 ?|011[ -])(?=[1-9])/
/** Nine to twelve digits, but no time in seconds since 1970. */
const DIALLABLE = /^(?!1\d{9}$)\d{9,12}$/
const FEWEST_DIGITS = 9

/** The start of a run of digits that is a phone number, given what the words around it say. */
export function phoneIn(run: string, label: 'phone' | 'dialled' | 'none'): string | undefined {
  const exit = EXIT_CODE.exec(run)?.[0]
  // Unbroken, it may be an id that is padded with zeros.
  if (exit && (label !== 'none' || /\D|^\d{13,}$/.test(run))) {
    const rest = internationalNumberIn(`+${run.slice(exit.length)}`)
    if (rest) return exit + rest.slice(1)
  }
  if (label === 'phone' || (label === 'dialled' && DIALLABLE.test(digitsOf(run)))) return run
  const likely = LIKELY.exec(run)?.[0]
  return likely && digitsOf(likely).length > FEWEST_DIGITS ? likely : undefined
}

/** The longest start of a candidate that is a possible number, as other numbers may follow it. */
export function internationalNumberIn(candidate: string): string | undefined {
  const isDecimal = /^\+\d+\.\d+$/.test(candidate) && !/^\+1\.\d{10}$/.test(candidate)
  if (isDecimal) return undefined
  for (let written = candidate; written; written = written.replace(/\D*\d*$/, '')) {
    if (isPossible(digitsOf(written))) return written
  }
  return undefined
}

function isPossible(digits: string): boolean {
  if (digits.length < FEWEST_DIGITS) return false
  return [1, 2, 3].some((size) =>
    LENGTHS.get(digits.slice(0, size))?.includes(digits.length - size),
  )
}

function digitsOf(written: string): string {
  return written.replace(/\(0\)|\D/g, '')
}

/**
 * Eleven digits that start with 1 are a Chinese mobile or a US number with its prefix. Both are
 * reduced to that form, so there is no need to know which.
 */
export function phoneValue(written: string): string {
  const digits = digitsOf(written.replace(EXIT_CODE, '')).replace(/^00/, '')
  const chinese = /^86(1[3-9]\d{9}|400\d{7})$/.exec(digits)?.[1]
  if (!chinese && (written.includes('+') || EXIT_CODE.test(written)))
    return digits.replace(/^860/, '86')
  const national = chinese ?? digits
  if (national.startsWith('0')) return `86${national.slice(1)}`
  return national.length === 10 ? `1${national}` : national
}
