-- AlterTable
ALTER TABLE "Judgment" ADD COLUMN     "correctCall" JSONB;

-- AlterTable
ALTER TABLE "Label" ADD COLUMN     "correctCall" JSONB;

-- AlterTable
ALTER TABLE "LabelRevision" ADD COLUMN     "correctCall" JSONB;

-- A case whose judgment flags a step follows it again, which cuts the case before that step.
UPDATE "Case" kept SET followed = NULL
FROM "Judgment" judgment
WHERE judgment."traceKey" = kept."traceKey" AND kept."labelId" IS NOT NULL
  AND judgment."failingStep" IS NOT NULL;
