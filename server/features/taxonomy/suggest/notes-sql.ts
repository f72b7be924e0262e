/** The newest unfiled notes of settled failures in project $1, each with its label's id. */
export const unfiledNotes = (most: number) => `
  SELECT "labelId" AS id, note, "traceId", "traceKey" FROM "Judgment"
  WHERE "projectId" = $1 AND state = 'settled' AND verdict = 'fail' AND note <> '' AND NOT filed
  ORDER BY "firstLabelId" DESC LIMIT ${most}`
