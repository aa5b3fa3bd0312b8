-- When a line of a transcript was spoken: seconds into the recording or the day, or since the epoch.
ALTER TABLE utterances ADD COLUMN spoken_at REAL;
