import type pg from 'pg'
import type { Sql } from './types.js'

export const BEGIN_BATCH = 'BEGIN; SET LOCAL enable_seqscan = off'

/**
 * A raw-SQL transaction for batch work. Its statements look rows up by key, and on a table that has
 * outgrown its statistics the planner would rather scan.
 */
export async function inBatchTransaction<Result>(
  pool: pg.Pool,
  work: (sql: Sql) => Promise<Result>,
): Promise<Result> {
  const connection = await pool.connect()
  // A connection that drops between two statements also fails the next one, which reports it.
  const ignore = () => {}
  connection.on('error', ignore)
  try {
    await connection.query(BEGIN_BATCH)
    const result = await work(connection)
    await connection.query('COMMIT')
    return result
  } catch (error) {
    await connection.query('ROLLBACK').catch(ignore)
    throw error
  } finally {
    connection.off('error', ignore)
    connection.release()
  }
}
