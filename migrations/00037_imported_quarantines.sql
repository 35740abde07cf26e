-- +goose Up
ALTER TABLE quarantines ADD COLUMN imported boolean NOT NULL DEFAULT false; -- from a skip list, so its test may not be running yet
