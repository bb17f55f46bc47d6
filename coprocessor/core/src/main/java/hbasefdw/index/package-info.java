/** Turns a row's cells into the entries of a secondary index. It knows nothing of HBase. */
package hbasefdw.index;
