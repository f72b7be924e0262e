-- CreateTable
CREATE TABLE "Preference" (
    "id" SERIAL NOT NULL,
    "olderRunId" INTEGER NOT NULL,
    "olderPosition" INTEGER NOT NULL,
    "newerRunId" INTEGER NOT NULL,
    "newerPosition" INTEGER NOT NULL,
    "rater" TEXT NOT NULL,
    "swapped" BOOLEAN NOT NULL,
    "choice" TEXT,
    "model" TEXT,
    "error" TEXT,

    CONSTRAINT "Preference_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Preference_newerRunId_newerPosition_idx" ON "Preference"("newerRunId", "newerPosition");

-- CreateIndex
CREATE UNIQUE INDEX "Preference_olderRunId_olderPosition_newerRunId_rater_swappe_key" ON "Preference"("olderRunId", "olderPosition", "newerRunId", "rater", "swapped");

-- AddForeignKey
ALTER TABLE "Preference" ADD CONSTRAINT "Preference_olderRunId_olderPosition_fkey" FOREIGN KEY ("olderRunId", "olderPosition") REFERENCES "RunResult"("runId", "position") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Preference" ADD CONSTRAINT "Preference_newerRunId_newerPosition_fkey" FOREIGN KEY ("newerRunId", "newerPosition") REFERENCES "RunResult"("runId", "position") ON DELETE CASCADE ON UPDATE CASCADE;
