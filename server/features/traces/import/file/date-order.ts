import type { ImportBatch } from '../../../../contract/import.js'

const YEAR_LAST = /^\D*(\d\d?)([-/.]) ?(\d\d?)\2 ?\d\d/

/** One date such as 25/12 settles the order of its column, unless another contradicts it. */
export function dateOrderFinder() {
  const orders = new Set<ImportBatch['dateOrder']>()
  let hasAmbiguous = false
  return {
    see(cell = '') {
      const [, first = 0, , second = 0] = YEAR_LAST.exec(cell.normalize('NFKC'))?.map(Number) ?? []
      if (first > 12 && second <= 12) orders.add('dmy')
      else if (second > 12 && first <= 12) orders.add('mdy')
      else hasAmbiguous ||= first !== second
    },
    isOpen: () => hasAmbiguous && orders.size === 0,
    order: () => (orders.size === 1 ? [...orders][0] : undefined),
  }
}
