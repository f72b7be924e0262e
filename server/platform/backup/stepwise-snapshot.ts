import { randomBytes } from 'node:crypto'
import pg from 'pg'
import { shortStep } from '../database/short-step.js'
import type { Sql } from '../database/types.js'
import { listTables, type Table } from './catalogue.js'
import type { Row } from './format.js'
import { columnsAsText, type Snapshot } from './snapshot.js'

const SCHEMA_PREFIX = 'tellback_snapshot_'
export const STEP_BYTES = 128 * 1024
const STEP_BLOCKS = 32
/** What a row costs to read, beside its text. */
const ROW_BYTES = 256
/** Only the compressed size of JSON is known without reading it. */
const JSON_EXPANSION = 4

/**
 * A snapshot that holds no connection, for the embedded engine, which has only one.
 *
 * A row keeps its place (`ctid`) until it is changed or deleted. A trigger notes what each place
 * held before its first change: a row, or nothing. A range of places can then be read at any later
 * time, from the table where there is no note, and from the notes where there is.
 */
export async function stepwiseSnapshot(pool: pg.Pool): Promise<Snapshot> {
  const schema = SCHEMA_PREFIX + randomBytes(8).toString('hex')
  const tables = await listTables(pool)
  // One message is one transaction, and no other runs beside it.
  await pool.query(startNoting(schema, tables))
  return {
    sql: pool,
    tables,
    pagesOf: (table) => pagesOf(pool, schema, table),
    close: () => dropSchema(pool, schema),
  }
}

/** A crash leaves a snapshot's notes, which erasure and retention would not reach. */
export async function dropLeftSnapshots(sql: Sql): Promise<void> {
  const { rows } = await sql.query<{ name: string }>(
    `SELECT nspname AS name FROM pg_namespace WHERE starts_with(nspname, '${SCHEMA_PREFIX}')`,
  )
  for (const { name } of rows) await dropSchema(sql, name)
}

/** Its triggers go with it. */
async function dropSchema(sql: Sql, schema: string): Promise<void> {
  await sql.query(`DROP SCHEMA ${pg.escapeIdentifier(schema)} CASCADE`)
}

function startNoting(schema: string, tables: Table[]): string {
  const names = tables.map(({ name }) => pg.escapeLiteral(name)).join(', ')
  return `
    CREATE SCHEMA ${schema};
    CREATE TABLE ${schema}.extent AS
      SELECT name, pg_relation_size(quote_ident(name)::regclass) / current_setting('block_size')::int AS blocks
      FROM unnest(ARRAY[${names}]) name;
    CREATE TABLE ${schema}.note (name name, place tid, held text, PRIMARY KEY (name, place));

    -- The argument is the table's end. Most new rows lie past it, and need no note.
    CREATE FUNCTION ${schema}.take_note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF TG_OP <> 'INSERT' THEN IF OLD.ctid < TG_ARGV[0]::tid THEN
        INSERT INTO ${schema}.note VALUES (TG_TABLE_NAME, OLD.ctid, OLD::text) ON CONFLICT DO NOTHING;
      END IF; END IF;
      IF TG_OP <> 'DELETE' THEN IF NEW.ctid < TG_ARGV[0]::tid THEN
        INSERT INTO ${schema}.note VALUES (TG_TABLE_NAME, NEW.ctid, NULL) ON CONFLICT DO NOTHING;
      END IF; END IF;
      RETURN NULL;
    END $$;

    DO $$ DECLARE watched record; BEGIN
      FOR watched IN SELECT * FROM ${schema}.extent WHERE blocks > 0 LOOP
        EXECUTE format(
          'CREATE TRIGGER ${schema} AFTER INSERT OR UPDATE OR DELETE ON %I
           FOR EACH ROW EXECUTE FUNCTION ${schema}.take_note(%L)',
          watched.name, format('(%s,0)', watched.blocks));
      END LOOP;
    END $$`
}

// No statement here has parameters: each would be prepared, and kept for good.
async function* pagesOf(pool: pg.Pool, schema: string, table: Table) {
  const name = pg.escapeIdentifier(table.name)
  const isOwn = `name = ${pg.escapeLiteral(table.name)}`
  const extent = await pool.query<{ blocks: number }>(
    `SELECT blocks::int FROM ${schema}.extent WHERE ${isOwn}`,
  )
  const blocks = extent.rows[0]?.blocks ?? 0
  const rowsIn = (after: string, last: string) =>
    `${name} source WHERE ctid > '${after}' AND ctid <= '${last}'`
  const notesIn = (after: string, last: string) =>
    `${schema}.note WHERE ${isOwn} AND place > '${after}' AND place <= '${last}'`

  async function endOfStep(after: string): Promise<string> {
    const block = Number.parseInt(after.slice(1))
    const furthest = `(${Math.min(block + STEP_BLOCKS, blocks)},0)`
    const { rows } = await pool.query<{ place: string }>(
      `SELECT place FROM (
         SELECT place, sum(bytes) OVER (ORDER BY place) AS total FROM (
           SELECT ctid, ${sizeOfRow(table)} FROM ${rowsIn(after, furthest)}
           UNION ALL SELECT place, octet_length(held) FROM ${notesIn(after, furthest)}
         ) sized(place, bytes)
       ) summed WHERE total >= ${STEP_BYTES} ORDER BY place LIMIT 1`,
    )
    return rows[0]?.place ?? furthest
  }

  async function read(after: string, last: string): Promise<Row[]> {
    const text = `
      SELECT ${columnsAsText(table)} FROM ${rowsIn(after, last)}
        AND ctid NOT IN (SELECT place FROM ${notesIn(after, last)})
      UNION ALL
      SELECT ${columnsAsText(table)}
      FROM (SELECT held FROM ${notesIn(after, last)} AND held IS NOT NULL OFFSET 0) noted,
        unnest(ARRAY[held::${name}]) source`
    return (await pool.query<Row>({ text, rowMode: 'array' })).rows
  }

  // Places in a block count from 1, so no row is at either end.
  let after = '(0,0)'
  while (after !== `(${blocks},0)`) {
    const last = await endOfStep(after)
    yield await shortStep(pool, () => read(after, last))
    after = last
  }
}

/** SQL for about how long a row is, which reads none of its long values. */
function sizeOfRow({ columns }: Table): string {
  const sizes = columns.flatMap(({ name, type }) => {
    const column = `source.${pg.escapeIdentifier(name)}`
    if (type === 'text' || type === 'bytea') return `octet_length(${column})`
    return /^json|\[]$/.test(type) ? `${JSON_EXPANSION} * pg_column_size(${column})` : []
  })
  return [`${ROW_BYTES}::bigint`, ...sizes.map((size) => `coalesce(${size}, 0)`)].join(' + ')
}
