-- AlterTable
ALTER TABLE "Case" DROP COLUMN "edited",
ADD COLUMN     "basis" JSONB,
ADD COLUMN     "byRule" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "conflicts" JSONB,
ADD COLUMN     "followed" TEXT,
ADD COLUMN     "hold" TEXT;

-- An imported case that came from a label of its project now follows that trace's judgment.
UPDATE "Case" imported SET "labelId" = label.id, "labelRevision" = NULL
FROM "Label" label
WHERE imported."labelId" IS NULL AND label."traceKey" = imported."traceKey"
  AND imported.content -> 'origin' -> 'labelId' = to_jsonb(label.id);
