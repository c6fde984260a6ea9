package io.gannet.common;

/**
 * The part of an account that one thread needs only for a step, such as reading one document.
 * Closing it gives that part back, and it can then be used for the next step.
 */
public final class Scratch implements Account, AutoCloseable {
  private final Account account;
  private long charged;

  public Scratch(Account account) {
    this.account = account;
  }

  @Override
  public void charge(long bytes, String purpose) {
    account.charge(bytes, purpose);
    charged += bytes;
  }

  @Override
  public void release(long bytes) {
    account.release(bytes);
    charged -= bytes;
  }

  @Override
  public void close() {
    if (charged > 0) {
      release(charged);
    }
  }
}
