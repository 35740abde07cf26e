# frozen_string_literal: true

module FlakewardAdapter
  # Reports the examples that did not simply pass, and asks whether their failures are excused.
  class Attempts
    # How a group of ordered steps says why it skips the rest. "Prior to Rails 7" is no such reason.
    AFTER_FAILURE = /\A(?=.*\b(previous|earlier|prior|preceding)\b).*\b(fail|step)/im.freeze

    # @param stream [Stream]
    # @param declared_skips [Array<RSpec::Core::Example>]
    def initialize(stream, declared_skips)
      @stream = stream
      @declared_skips = declared_skips.each_with_object({}.compare_by_identity) { |example, all| all[example] = true }
      @blamed = nil
      @excused = false
    end

    # @param example [RSpec::Core::Example] one that is about to fail because a before(:context) hook did
    # @return [void]
    def blame_context(example)
      @blamed = example
    end

    # @param example [RSpec::Core::Example]
    # @param key [Integer]
    # @return [String, nil] the reason for which its failure is excused, if it is
    def report(example, key)
      retried(example, key)
      return failed(example, key) if example.exception

      status = example.execution_result.pending_message ? 'skipped' : 'passed'
      more = %(,"self_skipped":#{self_skipped?(example)})
      @stream.add(attempt(key, status, microseconds(example), more)) unless held_back?(example)
      nil
    end

    private

    # Reports the failures after which rspec-retry ran the example again.
    # @param example [RSpec::Core::Example]
    # @param key [Integer]
    # @return [void]
    def retried(example, key)
      example.metadata[:retry_exceptions]&.first(example.metadata[:retry_attempts].to_i)&.each do |exception|
        @stream.add(attempt(key, 'failed', 0, %(,"errors":#{Errors.list(exception, 'test')},"excused":true)))
      end
    end

    # @param example [RSpec::Core::Example]
    # @param key [Integer]
    # @return [String, nil] the reason for which the failure is excused, if it is
    def failed(example, key)
      duration = microseconds(example)
      errors = Errors.list(example.exception, @blamed.equal?(example) ? 'shared' : 'test')
      reason = @stream.ask(%({"type":"ask","key":"#{key}","errors":#{errors}}))
      @excused = true if reason
      @stream.add(attempt(key, 'failed', duration, %(,"errors":#{errors},"excused":#{!reason.nil?})))
      @stream.flush
      reason
    end

    # @param example [RSpec::Core::Example]
    # @return [Boolean]
    def self_skipped?(example)
      !example.execution_result.pending_message.nil? && !@declared_skips.key?(example)
    end

    # An example that is skipped because an excused one failed has not run. Its reason may tell.
    # @param example [RSpec::Core::Example]
    # @return [Boolean]
    def held_back?(example)
      return false unless @excused && self_skipped?(example)

      AFTER_FAILURE.match?(Text.utf8(example.execution_result.pending_message.to_s))
    end

    # @param key [Integer]
    # @param status [String]
    # @param duration [Integer] in microseconds
    # @param more [String] further fields, each after a comma
    # @return [String] the event
    def attempt(key, status, duration, more = '')
      %({"type":"attempt","key":"#{key}","status":"#{status}","duration_ms":#{duration}e-3#{more}})
    end

    # @param example [RSpec::Core::Example]
    # @return [Integer]
    def microseconds(example)
      ((example.clock.now.to_f - example.execution_result.started_at.to_f) * 1_000_000).round
    end
  end
end
