/* Keeps the BLAS behind LAPACKE from starting threads, which could take the backend's signals. */
#ifndef AFC_THREADS_H
#define AFC_THREADS_H

/* Call once the libraries are loaded, so that the server's child programs see no change. */
void afc_restore_thread_settings(void);

#endif
