/**
 * All use of HBase's private classes for stores, files and blocks. They may differ in any release,
 * so callers ask {@link hbasefdw.source.hfile.PrivateApi} first and expect a LinkageError.
 */
package hbasefdw.source.hfile;
