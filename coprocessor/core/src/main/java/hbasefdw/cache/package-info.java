/** Decoded columns of immutable files, and the memory in which a region server keeps them. */
package hbasefdw.cache;
