import * as z from 'zod'

const MOST_NAMED = 50
const LONGEST_NAME = 64

type Search = (value: unknown, found: Set<string>) => void

/**
 * Makes a function that names the fields of a value that `schema` would drop, as in
 * `traces[].cost`. Positions are left out, so a field is named once however large the batch.
 */
export function unknownFieldFinder(schema: z.ZodType): (value: unknown) => string[] {
  const search = searchFor(schema, '')
  return (value) => {
    const found = new Set<string>()
    search?.(value, found)
    return [...found]
  }
}

export function withUnknownFields<Reply>(reply: Reply, unknownFields: string[]): Reply {
  return unknownFields.length > 0 && isObject(reply) ? { ...reply, unknownFields } : reply
}

/** Undefined where nothing can be unknown, so that those parts of a body are never visited. */
function searchFor(schema: z.core.$ZodType, path: string): Search | undefined {
  const { def } = (schema as z.core.$ZodTypes)._zod
  if ('innerType' in def) return searchFor(def.innerType, path)
  if (def.type === 'pipe') return searchFor(def.in, path)
  if (def.type === 'array') return searchEach([def.element], `${path}[]`)
  if (def.type === 'tuple') return searchEach([...def.items, def.rest ?? z.unknown()], `${path}[]`)
  if (def.type === 'union') return searchUnion(def, path)
  if (def.type === 'record') {
    const search = searchEach([def.valueType], `${path}.*`)
    return search && ((value, found) => isObject(value) && search(Object.values(value), found))
  }
  // A strict object refuses what it does not know, and a loose one is its reader's to judge.
  if (def.type === 'object' && !isLoose(def)) return searchObject(def.shape, path)
  return undefined
}

function isLoose({ catchall }: z.core.$ZodObjectDef): boolean {
  return catchall !== undefined && !(catchall instanceof z.ZodNever)
}

function searchObject(shape: z.core.$ZodShape, path: string): Search {
  const prefix = path && `${path}.`
  const known = new Map(
    Object.entries(shape).map(([name, field]) => [name, searchFor(field, prefix + name)]),
  )
  return (value, found) => {
    if (!isObject(value)) return
    for (const name in value) {
      if (found.size >= MOST_NAMED) return
      if (known.has(name)) known.get(name)?.(value[name], found)
      else found.add(prefix + name.slice(0, LONGEST_NAME).toWellFormed())
    }
  }
}

/** The last schema holds for all further items. */
function searchEach(schemas: z.core.$ZodType[], path: string): Search | undefined {
  const searches = schemas.map((schema) => searchFor(schema, path))
  if (!searches.some(Boolean)) return undefined
  return (value, found) => {
    if (!Array.isArray(value)) return
    for (const [index, item] of value.entries()) {
      searches[Math.min(index, searches.length - 1)]?.(item, found)
    }
  }
}

function searchUnion(def: z.core.$ZodUnionDef, path: string): Search | undefined {
  const options = def.options.map((schema) => ({ schema, search: searchFor(schema, path) }))
  if (!options.some(({ search }) => search)) return undefined
  const tag = 'discriminator' in def ? String(def.discriminator) : undefined
  function takes(schema: z.core.$ZodType, value: unknown): boolean {
    if (!tag) return z.safeParse(schema, value).success
    const tags: Set<unknown> | undefined = schema._zod.propValues?.[tag]
    return isObject(value) && Boolean(tags?.has(value[tag]))
  }
  return (value, found) =>
    options.find(({ schema }) => takes(schema, value))?.search?.(value, found)
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
