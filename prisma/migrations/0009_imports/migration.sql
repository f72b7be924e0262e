-- CreateTable
CREATE TABLE "Import" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "checksum" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "actor" TEXT NOT NULL,
    "importedAt" TIMESTAMPTZ(3) NOT NULL,
    "removed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Import_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ImportedRow" (
    "importId" INTEGER NOT NULL,
    "traceKey" UUID NOT NULL,
    "scoreId" TEXT NOT NULL,
    "place" TEXT NOT NULL,
    "predates" BOOLEAN NOT NULL,
    "name" TEXT,
    "answerDigest" TEXT,
    "writtenTime" TEXT,

    CONSTRAINT "ImportedRow_pkey" PRIMARY KEY ("importId","traceKey","scoreId")
);

-- CreateIndex
CREATE UNIQUE INDEX "Import_projectId_checksum_key" ON "Import"("projectId", "checksum");

-- CreateIndex
CREATE INDEX "ImportedRow_importId_place_idx" ON "ImportedRow"("importId", "place");

-- CreateIndex
CREATE INDEX "ImportedRow_traceKey_idx" ON "ImportedRow"("traceKey");

-- CreateIndex
CREATE INDEX "ImportedRow_name_idx" ON "ImportedRow"("name");
