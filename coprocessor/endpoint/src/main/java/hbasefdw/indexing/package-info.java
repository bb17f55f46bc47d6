/** Keeps, builds, reads and cleans secondary indexes. docs/indexes.md gives the rules. */
package hbasefdw.indexing;
