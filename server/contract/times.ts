import * as z from 'zod'

const END = Date.UTC(2200, 0, 1)
export const OUT_OF_RANGE = 'must be in the years 1970 to 2199'

/** Other years are a sender's mistake, and the furthest cannot be stored. */
export function isPlausibleTime(time: string | number | Date): boolean {
  const ms = new Date(time).getTime()
  return ms >= 0 && ms < END
}

export const plausibleTime = z.refine<string | number | Date>(isPlausibleTime, OUT_OF_RANGE)

/** Any time that a request gives. */
export const sentTime = z.iso
  .datetime({ offset: true, error: 'must be an ISO 8601 time with a zone', abort: true })
  .check(plausibleTime)
