\echo Use "ALTER EXTENSION aviafc UPDATE" to load this file. \quit
