import type { Fields } from '../../messages/values.js'

/** The attributes whose names start with `prefix`, by the rest of their names. */
export function under(attributes: Fields, prefix: string): Fields {
  const found: Fields = Object.create(null)
  for (const key in attributes) {
    if (key.startsWith(prefix)) found[key.slice(prefix.length)] = attributes[key]
  }
  return found
}

/** Reads `prefix0.name`, `prefix1.name` and so on as a list. Gaps in the indexes take no room. */
export function indexed(attributes: Fields, prefix: string): Fields[] {
  const items = new Map<number, Fields>()
  for (const key in attributes) {
    if (!key.startsWith(prefix)) continue
    const dot = key.indexOf('.', prefix.length)
    const index = Number(key.slice(prefix.length, dot))
    if (dot === -1 || !Number.isInteger(index)) continue
    const item: Fields = items.get(index) ?? Object.create(null)
    item[key.slice(dot + 1)] = attributes[key]
    items.set(index, item)
  }
  return [...items].sort(([one], [other]) => one - other).map(([, item]) => item)
}
