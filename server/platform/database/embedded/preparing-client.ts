import pg from 'pg'

/** Statements that filters put together come in many shapes, and each kept one holds its plan. */
const MOST_PREPARED = 400

/**
 * Prepares each statement that has parameters, once. In WebAssembly, parsing and planning a short
 * statement takes several times as long as running it.
 */
export class PreparingClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config)
    const names = new Map<string, string>()
    const send = this.query.bind(this) as (...parts: unknown[]) => never
    this.query = (statement: string | object, ...rest: unknown[]) => {
      const config = (
        typeof statement === 'string' ? { text: statement } : statement
      ) as pg.QueryConfig
      const values: unknown = config.values ?? rest[0]
      if (config.name || !Array.isArray(values) || values.length === 0)
        return send(statement, ...rest)
      if (!names.has(config.text) && names.size < MOST_PREPARED)
        names.set(config.text, `s${names.size}`)
      return send({ ...config, name: names.get(config.text) }, ...rest)
    }
  }
}
