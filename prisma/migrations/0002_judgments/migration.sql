-- CreateEnum
CREATE TYPE "JudgmentState" AS ENUM ('settled', 'waiting', 'disputed');

-- AlterTable
ALTER TABLE "Label" RENAME COLUMN "awaitsSecond" TO "needsSecond";
ALTER TABLE "Label" ADD COLUMN "categoryIds" UUID[] DEFAULT ARRAY[]::UUID[];

-- CreateTable
CREATE TABLE "Settlement" (
    "traceKey" UUID NOT NULL,
    "labelId" INTEGER NOT NULL,
    "verdict" "Verdict" NOT NULL,
    "lead" TEXT NOT NULL,
    "settledAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Settlement_pkey" PRIMARY KEY ("traceKey")
);

-- CreateTable
CREATE TABLE "Filing" (
    "traceKey" UUID NOT NULL,
    "categoryId" UUID NOT NULL,
    "filed" BOOLEAN NOT NULL,

    CONSTRAINT "Filing_pkey" PRIMARY KEY ("traceKey","categoryId")
);

-- CreateTable
CREATE TABLE "Unsorted" (
    "traceKey" UUID NOT NULL,
    "categoryId" UUID NOT NULL,

    CONSTRAINT "Unsorted_pkey" PRIMARY KEY ("traceKey","categoryId")
);

-- CreateTable
CREATE TABLE "Judgment" (
    "traceKey" UUID NOT NULL,
    "projectId" INTEGER NOT NULL,
    "traceId" TEXT NOT NULL,
    "firstLabelId" INTEGER NOT NULL,
    "state" "JudgmentState" NOT NULL,
    "verdict" "Verdict",
    "labelId" INTEGER,
    "labelRevision" INTEGER,
    "waitingLabelId" INTEGER,
    "annotator" TEXT,
    "settledBy" TEXT,
    "note" TEXT,
    "correction" TEXT,
    "highlights" JSONB NOT NULL,
    "failingStep" INTEGER,
    "categoryIds" UUID[],
    "unsortedIds" UUID[],
    "filed" BOOLEAN NOT NULL,
    "digest" UUID,
    "decidedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Judgment_pkey" PRIMARY KEY ("traceKey")
);

-- CreateIndex
CREATE INDEX "Settlement_labelId_idx" ON "Settlement"("labelId");

-- CreateIndex
CREATE INDEX "Filing_categoryId_idx" ON "Filing"("categoryId");

-- CreateIndex
CREATE INDEX "Unsorted_categoryId_idx" ON "Unsorted"("categoryId");

-- CreateIndex
CREATE UNIQUE INDEX "Judgment_firstLabelId_key" ON "Judgment"("firstLabelId");

-- CreateIndex
CREATE INDEX "Judgment_projectId_state_firstLabelId_idx" ON "Judgment"("projectId", "state", "firstLabelId");

-- CreateIndex
CREATE INDEX "Judgment_categoryIds_idx" ON "Judgment" USING GIN ("categoryIds");

-- AddForeignKey
ALTER TABLE "Settlement" ADD CONSTRAINT "Settlement_labelId_fkey" FOREIGN KEY ("labelId") REFERENCES "Label"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Filing" ADD CONSTRAINT "Filing_categoryId_fkey" FOREIGN KEY ("categoryId") REFERENCES "Category"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Unsorted" ADD CONSTRAINT "Unsorted_categoryId_fkey" FOREIGN KEY ("categoryId") REFERENCES "Category"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgment" ADD CONSTRAINT "Judgment_firstLabelId_fkey" FOREIGN KEY ("firstLabelId") REFERENCES "Label"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- CreateIndex
CREATE UNIQUE INDEX "Judgment_labelId_key" ON "Judgment"("labelId");

-- CreateIndex
CREATE UNIQUE INDEX "Judgment_waitingLabelId_key" ON "Judgment"("waitingLabelId");

-- AddForeignKey
ALTER TABLE "Judgment" ADD CONSTRAINT "Judgment_labelId_fkey" FOREIGN KEY ("labelId") REFERENCES "Label"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgment" ADD CONSTRAINT "Judgment_waitingLabelId_fkey" FOREIGN KEY ("waitingLabelId") REFERENCES "Label"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- A label keeps the categories that its annotator chose.
UPDATE "Label" label SET "categoryIds" = latest."categoryIds"
FROM "LabelRevision" latest
WHERE (latest."labelId", latest.revision) = (label.id, label.revision) AND latest."categoryIds" <> '{}';

INSERT INTO "Settlement" ("traceKey", "labelId", verdict, lead, "settledAt")
SELECT "traceKey", id, verdict, "settledBy", "updatedAt" FROM "Label"
WHERE "settledBy" IS NOT NULL AND NOT withdrawn
ON CONFLICT DO NOTHING;

-- A merge no longer moves anything: a category's id means its survivor. Give each label back the
-- category that it had before, newest merge first, so that those merges can still be undone.
CREATE TEMPORARY TABLE "Moved" ("labelId" int, "from" uuid, unsorted boolean, added boolean);
DO $$
DECLARE change jsonb;
BEGIN
  FOR change IN
    SELECT undo -> 'merge' FROM "TaxonomyVersion" WHERE NOT undone AND undo ? 'merge' ORDER BY number DESC
  LOOP
    DELETE FROM "Moved";
    INSERT INTO "Moved"
    SELECT moved.* FROM jsonb_populate_recordset(NULL::"Moved", change -> 'moved') moved
    JOIN "LabelCategory" filed USING ("labelId")
    WHERE filed."categoryId" = (change ->> 'targetId')::uuid;

    INSERT INTO "Unsorted"
    SELECT "traceKey", "categoryId" FROM "LabelCategory" JOIN "Label" ON id = "labelId"
    WHERE unsorted AND "categoryId" = (change ->> 'targetId')::uuid
    ON CONFLICT DO NOTHING;

    INSERT INTO "LabelCategory" ("labelId", "categoryId", unsorted)
    SELECT "labelId", "from", unsorted FROM "Moved" ON CONFLICT DO NOTHING;

    DELETE FROM "LabelCategory"
    WHERE "categoryId" = (change ->> 'targetId')::uuid AND "labelId" IN (SELECT "labelId" FROM "Moved" WHERE added);
  END LOOP;
END $$;
DROP TABLE "Moved";

INSERT INTO "Unsorted"
SELECT "traceKey", "categoryId" FROM "LabelCategory" JOIN "Label" ON id = "labelId" WHERE unsorted
ON CONFLICT DO NOTHING;

-- Wherever a label's categories differed from its annotator's choice, a lead had filed it.
INSERT INTO "Filing" ("traceKey", "categoryId", filed)
SELECT "traceKey", "categoryId", true FROM "LabelCategory" JOIN "Label" ON id = "labelId"
WHERE "categoryId" <> ALL ("categoryIds")
ON CONFLICT DO NOTHING;

INSERT INTO "Filing" ("traceKey", "categoryId", filed)
SELECT label."traceKey", category.id, false
FROM "Label" label JOIN "Category" category ON category.id = ANY (label."categoryIds")
WHERE NOT label.withdrawn AND NOT EXISTS (
  SELECT FROM "Label" sibling JOIN "LabelCategory" ON "labelId" = sibling.id
  WHERE sibling."traceKey" = label."traceKey" AND "categoryId" = category.id)
ON CONFLICT DO NOTHING;

-- The server fills "Judgment" before it opens its port.
DROP TABLE "LabelCategory";
DROP INDEX "Label_one_settled";
DROP INDEX "Label_projectId_disputed_id_idx";
ALTER TABLE "Label" DROP COLUMN "disputed", DROP COLUMN "settled", DROP COLUMN "settledBy";
