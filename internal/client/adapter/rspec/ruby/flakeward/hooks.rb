# frozen_string_literal: true

module FlakewardAdapter
  # RSpec's formatters and hooks can neither change an example's final result nor see errors outside examples,
  # so a few methods are wrapped.
  module Hooks
    @excused = []

    class << self
      # @return [Array<RSpec::Core::Example>]
      attr_reader :excused

      # @return [void]
      def install
        RSpec::Core::Reporter.prepend(Reporter)
        RSpec::Core::Example.prepend(Example)
        RSpec::Core::Runner.prepend(Runner)
      end

      # Has excused examples look failed while results are written. To the suite's own hooks they must not,
      # because those may skip their checks after a failure.
      # @return [Object] the block's value
      def showing_failures
        excused.each { |example| example.flakeward_show(:failed) }
        yield
      ensure
        excused.each { |example| example.flakeward_show(:pending) }
      end
    end

    # Starts and ends sessions.
    module Reporter
      # @return [void]
      def start(*)
        FlakewardAdapter.open_session(self)
        FlakewardAdapter.with_session(self, &:plan)
        super
      end

      # @param exception [Exception]
      # @param context [String]
      # @return [void]
      def notify_non_example_exception(exception, context)
        FlakewardAdapter.open_session(self)
        FlakewardAdapter.with_session(self) { |session| session.error(exception, context) }
        super
      end

      # @return [void]
      def finish
        Hooks.showing_failures { super() }
      ensure
        FlakewardAdapter.end_session(self)
      end
    end

    # Reports attempts, and makes an excused failure a pending example, which RSpec prints but does not count.
    module Example
      # @param reporter [RSpec::Core::Reporter]
      # @return [Boolean]
      def fail_with_exception(reporter, *)
        FlakewardAdapter.with_session(reporter) { |session| session.attempts.blame_context(self) }
        super
      end

      # @param status [Symbol] what an excused example is to look like, :failed or :pending
      # @return [void]
      def flakeward_show(status)
        execution_result.status = status
        @exception = execution_result.exception = (execution_result.pending_exception if status == :failed)
      end

      private

      # This comes after every hook, and so after the retries of rspec-retry.
      # @param reporter [RSpec::Core::Reporter]
      # @return [Boolean] whether the example counts as a success
      def finish(reporter)
        reason = FlakewardAdapter.with_session(reporter) { |session| session.finished(self) }
        flakeward_excuse("Failed, and excused by Flakeward (#{reason})") if reason
        super
      end

      # @param message [String]
      # @return [void]
      def flakeward_excuse(message)
        execution_result.pending_message = message
        execution_result.pending_exception = @exception
        execution_result.pending_fixed = false
        metadata[:extra_failure_lines] = [*metadata[:extra_failure_lines], message]
        @exception = nil
        Hooks.excused << self
      end
    end

    # Has --only-failures remember excused examples, since the build may yet fail for them.
    module Runner
      private

      # @return [void]
      def persist_example_statuses
        Hooks.showing_failures { super() }
      end
    end
  end
end
